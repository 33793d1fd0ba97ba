#include "checks/uninit/private/marks.hpp"

namespace clarion::checks::uninit {

namespace {

/// Past these, a type's padding counts as unwritten, which matters only to code that copies it byte by byte.
constexpr std::size_t most_gaps = 16;

}  // namespace

/// A jump may pass the declaration, so they start fresh.
std::string Marks::of(const clang::VarDecl& variable) {
    const auto [entry, is_new] =
        variables_.try_emplace(&variable, fmt::format("__clarion_marks_{}", variables_.size()));
    if (is_new) {
        declarations_ += fmt::format("__clarion_taint {0}[{1}] = {{[0 ... {1} - 1] = __CLARION_FRESH}};\n",
                                     entry->second, count(rewriting_.tree.size_of(variable.getType())));
    }
    return entry->second;
}

std::string Marks::of(Target target, std::uint64_t size) {
    const auto [entry, is_new] =
        targets_.try_emplace(target, fmt::format("__clarion_target_{}", targets_.size()));
    if (is_new) declarations_ += fmt::format("__clarion_taint {}[{}] = {{0}};\n", entry->second, count(size));
    return entry->second;
}

std::string Marks::choice_of(const clang::Expr& selection) {
    const auto [entry, is_new] =
        variables_.try_emplace(&selection, fmt::format("__clarion_choice_{}", variables_.size()));
    if (is_new) declarations_ += fmt::format("uint {} = 0;\n", entry->second);
    return entry->second;
}

std::string Marks::take_declarations() {
    variables_.clear();
    targets_.clear();
    return std::exchange(declarations_, {});
}

std::string Marks::at(const std::string& marks, std::uint64_t offset) const {
    return offset < granule_ ? marks : fmt::format("{} + {}", marks, offset / granule_);
}

Run Marks::in_granules(Run bytes) const {
    return {bytes.offset / granule_, count(bytes.offset + bytes.size) - bytes.offset / granule_};
}

/// A lane that keeps its size is as good as copied, and neighbouring copies become one.
Links Marks::in_granules(const Links& links) const {
    Links joined;
    for (const Link& link : links) {
        const Run from = in_granules(link.from);
        const Run to = in_granules(link.to);
        const bool is_copy = from.size == to.size && (link.is_copy || link.from.size <= sizeof(double));
        Link* last = joined.empty() ? nullptr : &joined.back();
        if (is_copy && last != nullptr && last->is_copy &&
            last->from.offset + last->from.size == from.offset &&
            last->to.offset + last->to.size == to.offset) {
            last->from.size = last->to.size += to.size;
        } else {
            joined.push_back({from, to, is_copy});
        }
    }
    return joined;
}

/// Its `type` is the text of what is read, and its `constant` says whether that has parts.
std::string Marks::site_of(const clang::Expr& value) {
    std::string& site = sites_[&value];
    if (!site.empty()) return site;
    const Tree& tree = rewriting_.tree;
    const std::optional<rewrite::AccessOperator> access = rewrite::access_by(&value);
    const clang::Expr* read = access ? access->lvalue->IgnoreParens() : &value;
    std::string text = tree.text_of(tree.extent_of(read->getSourceRange()));
    std::erase(text, '\n');
    return site = rewriting_.add_site({.line = tree.line_of(read->getBeginLoc()),
                                       .type = std::move(text),
                                       .constant = value.getType()->isScalarType() ? 0 : 1});
}

std::string Marks::clear(const std::string& marks, Run run) const {
    return fmt::format("__clarion_set_marks({}, {}, 0); ", at(marks, run.offset), in_granules(run).size);
}

std::string Marks::refresh(const clang::VarDecl& variable) {
    const Tree& tree = rewriting_.tree;
    const std::string marks = of(variable);
    const std::uint64_t all = count(tree.size_of(variable.getType()));
    const clang::QualType element = tree.context().getBaseElementType(variable.getType());
    std::string text = fmt::format("__clarion_set_marks({}, {}, __CLARION_FRESH); ", marks, all);
    Bytes padding({0, tree.size_of(element)});
    for (const Run& run : bytes_held_by(element, tree).runs()) padding.remove(run);
    const std::vector<Run> gaps = padding.runs();
    if (gaps.empty()) return text;
    text += fmt::format("for (uint __clarion_at = 0; __clarion_at < {}; __clarion_at += {}) {{ ", all,
                        count(tree.size_of(element)));
    for (const Run& gap : llvm::ArrayRef(gaps).take_front(most_gaps))
        text += clear(marks + " + __clarion_at", gap);
    return text + "} ";
}

std::string Marks::copy(const std::string& to, const std::string& from, const Links& links) const {
    std::string text;
    for (const Link& link : in_granules(links)) {
        const std::string operands =
            fmt::format("{} + {}, {} + {}", to, link.to.offset, from, link.from.offset);
        text += link.is_copy
                    ? fmt::format("__clarion_copy_marks({}, {}); ", operands, link.to.size)
                    : fmt::format("__clarion_set_marks({} + {}, {}, __clarion_worst_mark({} + {}, {})); ", to,
                                  link.to.offset, link.to.size, from, link.from.offset, link.from.size);
    }
    return text;
}

std::string Marks::pass(const std::string& to, const View& from, const Links& links,
                        const clang::Expr& value) {
    std::string text;
    for (const Link& link : in_granules(links)) {
        const std::string operands = fmt::format("{}, {} + {}, {} + {}, {}", site_of(value), to,
                                                 link.to.offset, from.marks, link.from.offset, link.to.size);
        text += link.is_copy ? fmt::format("__clarion_pass_marks({}); ", operands)
                             : fmt::format("__clarion_mix_marks({}, {}); ", operands, link.from.size);
    }
    return text;
}

std::vector<Run> Marks::granules_read_by(const Links& links) const {
    Bytes read;
    for (const Link& link : links) read.add(in_granules(link.from));
    return read.runs();
}

std::string Marks::are_all_bad(const View& from, const Links& links) const {
    std::string text = "1";
    for (const Run& run : granules_read_by(links))
        text += fmt::format(" & __clarion_are_all_bad({} + {}, {})", from.marks, run.offset, run.size);
    return text;
}

std::string Marks::use(const View& from, const Links& links, const clang::Expr& value) {
    std::string text;
    for (const Run& run : granules_read_by(links)) {
        text += fmt::format("{}__clarion_use_marks(__clarion, {}, {} + {}, {}, {}, {}, {} + {})",
                            text.empty() ? "" : " || ", site_of(value), from.marks, run.offset, run.size,
                            granule_, from.provenance, from.offset, run.offset * granule_);
    }
    return text.empty() ? "" : "(void)(" + text + "); ";
}

std::string Marks::export_value(const std::string& marks, clang::QualType type, const clang::Expr& store) {
    const Links held = copy_of_data(type, rewriting_.tree);
    std::string worst = "0";
    for (const Run& run : granules_read_by(held))
        worst = fmt::format("__clarion_worse_mark({}, __clarion_worst_mark({} + {}, {}))", worst, marks,
                            run.offset, run.size);
    return fmt::format("__clarion_export_marks(__clarion, {}, {}, {}); ", site_of(store), worst,
                       are_all_bad({marks}, held));
}

std::string Marks::look_up(const std::string& provenance, const std::string& address, std::uint64_t size,
                           const std::function<std::string(const View&)>& found,
                           const std::string& otherwise) const {
    const View view{fmt::format("__CLARION_MARKS(__clarion_holder) + __clarion_offset / {}", granule_),
                    "__clarion_holder", "__clarion_offset"};
    return fmt::format(
        "{{ const __clarion_provenance __clarion_holder = {}; const size_t __clarion_offset = {} - "
        "__clarion_holder.start; "
        "if (__clarion_fits(__clarion_offset / {}, {}, __clarion_holder.mark_count)) {{ {}}} else {{ {}}} "
        "}} ",
        provenance, address, granule_, count(size), found(view), otherwise);
}

}  // namespace clarion::checks::uninit
