#include "checks/uninit/values/links.hpp"

namespace clarion::checks::uninit {

namespace {

void add_held(Bytes& bytes, clang::QualType type, std::uint64_t offset, const Tree& tree) {
    const clang::ASTContext& context = tree.context();
    if (type->isIncompleteType() || context.getTypeSize(type) == 0) return;
    if (const clang::ConstantArrayType* array = context.getAsConstantArrayType(type)) {
        const std::uint64_t step = tree.size_of(array->getElementType());
        for (std::uint64_t at = 0, end = tree.size_of(type); at < end; at += step)
            add_held(bytes, array->getElementType(), offset + at, tree);
    } else if (const clang::RecordDecl* record = type->getAsRecordDecl()) {
        for (const clang::FieldDecl* field : record->fields())
            add_held(bytes, field->getType(), offset + context.getFieldOffset(field) / 8, tree);
    } else {
        bytes.add({offset, Lanes(type, tree).all().size});
    }
}

}  // namespace

Lanes::Lanes(clang::QualType type, const Tree& tree) {
    const auto* vector = type->getAs<clang::VectorType>();
    if (vector != nullptr) count = vector->getNumElements();
    size = tree.size_of(vector != nullptr ? vector->getElementType() : type);
}

Links copy_of_data(clang::QualType type, const Tree& tree) {
    Links links;
    for (const Run& run : rewrite::defined_runs(type, tree.context())) links.push_back({run, run, true});
    return links;
}

Links lane_by_lane(const Lanes& from, const Lanes& to) {
    if (from.count != to.count) return {{from.all(), to.all()}};
    Links links(from.count);
    for (std::uint64_t lane = 0; lane < from.count; ++lane) links[lane] = {from[lane], to[lane]};
    return links;
}

Links chain(const Links& first, const Links& second) {
    Links links;
    for (const Link& one : first) {
        for (const Link& next : second) {
            const std::uint64_t begin = std::max(one.to.offset, next.from.offset);
            const std::uint64_t end =
                std::min(one.to.offset + one.to.size, next.from.offset + next.from.size);
            if (begin >= end) continue;
            links.push_back(
                {one.is_copy ? Run{one.from.offset + begin - one.to.offset, end - begin} : one.from,
                 next.is_copy ? Run{next.to.offset + begin - next.from.offset, end - begin} : next.to,
                 one.is_copy && next.is_copy});
        }
    }
    const auto key = [](const Link& link) {
        return std::tuple{link.from.offset, link.to.offset, link.from.size, link.to.size, link.is_copy};
    };
    std::ranges::sort(links, {}, key);
    links.erase(std::ranges::unique(links, {}, key).begin(), links.end());
    return links;
}

Links reversed(Links links) {
    for (Link& link : links) std::swap(link.from, link.to);
    return links;
}

Bytes sources_of(const Bytes& made, const Links& links) {
    Bytes sources;
    for (const Link& link : links) {
        for (const Run& run : made.runs(link.to))
            sources.add(link.is_copy ? Run{link.from.offset + run.offset - link.to.offset, run.size}
                                     : link.from);
    }
    return sources;
}

Bytes bytes_held_by(clang::QualType type, const Tree& tree) {
    Bytes bytes;
    add_held(bytes, type, 0, tree);
    return bytes;
}

}  // namespace clarion::checks::uninit
