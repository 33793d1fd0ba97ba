#include "rewrite/analysis/layout.hpp"

#include <algorithm>
#include <numeric>

namespace clarion::rewrite {

namespace {

constexpr std::size_t most_runs = 16;

std::uint64_t bytes_of(clang::QualType type, const clang::ASTContext& context) {
    return type->isIncompleteType() ? 0 : context.getTypeSizeInChars(type).getQuantity();
}

std::uint64_t offset_of(const clang::FieldDecl* field, const clang::ASTContext& context) {
    return context.getFieldOffset(field) / context.getCharWidth();
}

void add_runs(std::vector<Run>& runs, const std::vector<Run>& more, std::uint64_t offset) {
    for (const Run& run : more) {
        if (runs.size() <= most_runs) add_run(runs, {offset + run.offset, run.size});
    }
}

std::vector<Run> runs_of_union(const clang::RecordDecl& record, const clang::ASTContext& context) {
    std::optional<std::uint64_t> common;
    for (const clang::FieldDecl* field : record.fields()) {
        const std::vector<Run> runs = defined_runs(field->getType(), context);
        if (!runs.empty()) common = std::min(common.value_or(runs.front().size), runs.front().size);
    }
    return common ? std::vector<Run>{{0, *common}} : std::vector<Run>{};
}

}  // namespace

void add_run(std::vector<Run>& runs, Run run) {
    if (!runs.empty() && runs.back().offset + runs.back().size == run.offset) {
        runs.back().size += run.size;
    } else if (run.size != 0) {
        runs.push_back(run);
    }
}

std::vector<Run> defined_runs(clang::QualType type, const clang::ASTContext& context) {
    std::vector<Run> runs;
    if (const auto* vector = type->getAs<clang::VectorType>()) {
        add_run(runs, {0, vector->getNumElements() * bytes_of(vector->getElementType(), context)});
    } else if (const clang::ConstantArrayType* array = context.getAsConstantArrayType(type)) {
        const std::vector<Run> each = defined_runs(array->getElementType(), context);
        const std::uint64_t step = bytes_of(array->getElementType(), context);
        const std::uint64_t size = bytes_of(type, context);
        if (size == 0 || each.empty()) return {};
        if (each.front().size == step) return {{0, size}};
        for (std::uint64_t at = 0; at < size && runs.size() <= most_runs; at += step)
            add_runs(runs, each, at);
    } else if (const clang::RecordDecl* record = type->getAsRecordDecl()) {
        if (record->isUnion()) return runs_of_union(*record, context);
        for (const clang::FieldDecl* field : record->fields())
            add_runs(runs, defined_runs(field->getType(), context), offset_of(field, context));
    } else {
        add_run(runs, {0, bytes_of(type, context)});
    }
    return runs;
}

std::set<std::uint64_t> pointer_offsets(clang::QualType type, std::uint64_t limit,
                                        const clang::ASTContext& context) {
    if (type->isPointerType()) return {0};
    std::set<std::uint64_t> offsets;
    const auto add = [&](clang::QualType part, std::uint64_t start) {
        if (start >= limit) return;
        for (const std::uint64_t offset : pointer_offsets(part, limit - start, context))
            offsets.insert(start + offset);
    };
    if (const clang::ConstantArrayType* array = context.getAsConstantArrayType(type)) {
        const std::uint64_t step = bytes_of(array->getElementType(), context);
        const std::uint64_t end = std::min(bytes_of(type, context), limit);
        for (std::uint64_t at = 0; at < end && (at == 0 || !offsets.empty()); at += step)
            add(array->getElementType(), at);
    } else if (const clang::RecordDecl* record = type->getAsRecordDecl()) {
        for (const clang::FieldDecl* field : record->fields())
            add(field->getType(), offset_of(field, context));
    }
    return offsets;
}

std::uint64_t granule_of(clang::QualType type, const clang::ASTContext& context) {
    type = context.getBaseElementType(type);
    if (type->isIncompleteType()) return 1;
    if (const auto* vector = type->getAs<clang::VectorType>()) type = vector->getElementType();
    std::uint64_t granule = std::gcd<std::uint64_t>(8, bytes_of(type, context));
    if (const clang::RecordDecl* record = type->getAsRecordDecl()) {
        for (const clang::FieldDecl* field : record->fields())
            granule =
                std::gcd(granule, std::gcd(offset_of(field, context), granule_of(field->getType(), context)));
    }
    return granule;
}

}  // namespace clarion::rewrite
