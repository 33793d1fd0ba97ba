#include "rewrite/plugin.hpp"

namespace clarion::checks::dimensions {

namespace {

using namespace rewrite;

constexpr std::array positions{"get_global_id", "get_local_id", "get_group_id"};
constexpr std::array extents{"get_global_size", "get_local_size", "get_enqueued_local_size", "get_num_groups",
                             "get_global_offset"};

/// Whether work-items can get different results from it without naming a dimension. Atomics hand out work, a
/// scan counts the group, and assembly or another unit may do anything.
bool may_tell_items_apart(const clang::Stmt& statement, const Tree& tree) {
    const auto* call = llvm::dyn_cast<clang::CallExpr>(&statement);
    if (call == nullptr) return llvm::isa<clang::AsmStmt, clang::AtomicExpr>(statement);
    const clang::FunctionDecl* callee = call->getDirectCallee();
    if (callee == nullptr || is_group_barrier(*call)) return false;
    if (tree.is_users(callee)) return callee->getDefinition() == nullptr;
    const std::string name = callee->getNameAsString();
    const auto is_in_name = [&](const char* part) { return name.find(part) != std::string::npos; };
    return name.starts_with("work_group_") || name.starts_with("__") ||
           llvm::any_of(std::array{"linear_id", "sub_group", "atom", "pipe"}, is_in_name);
}

class WriteCounter : public Plugin {
public:
    explicit WriteCounter(Rewriting& rewriting) : Plugin(rewriting) {
        rewriting.hidden.push_back({"__global uint*", "write_counts"});
    }

    /// It is always true.
    std::string guard_pointer(const PointerAccess& access) override {
        if (!access.site.writes || !is_shared(access.space) || access.space == clang::LangAS::opencl_local)
            return {};
        return fmt::format("__CLARION_COUNT_WRITE({}, {}, {}, {})", access.provenance.text, access.address,
                           access.size, access.by_whole_group ? "__CLARION_BY_GROUP" : "0");
    }

    /// Notes the calls such as get_global_id(1), in the kernel and all that it calls, and the dimensions that
    /// it never asks about. A kernel that asks how many there are is written to take any number.
    void on_kernel(const clang::FunctionDecl& kernel, KernelFacts& facts) override {
        const Tree& tree = rewriting_.tree;
        std::vector<Site> uses;
        std::set<std::int64_t> ignored{0, 1, 2};
        bool adapts = false;
        walk_with_callees(kernel, [&](const clang::Stmt* statement) {
            if (may_tell_items_apart(*statement, tree)) ignored.clear();
            const auto* call = llvm::dyn_cast<clang::CallExpr>(statement);
            const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
            if (callee == nullptr) return;
            const std::string name = callee->getNameAsString();
            adapts |= name == "get_work_dim";
            const bool is_position = llvm::is_contained(positions, name);
            if (call->getNumArgs() != 1 || (!is_position && !llvm::is_contained(extents, name))) return;
            const std::optional<std::int64_t> dimension = tree.constant_value(call->getArg(0));
            if (!dimension) return ignored.clear();
            ignored.erase(*dimension);
            if (is_position && (*dimension == 1 || *dimension == 2))
                uses.push_back(
                    {.line = tree.line_of(call->getExprLoc()), .builtin = name, .constant = *dimension});
        });
        if (adapts) return;
        if (!uses.empty()) facts.noted["dimensions"] = std::move(uses);
        for (const std::int64_t dimension : ignored)
            facts.noted["ignored axes"].push_back({.constant = dimension});
    }
};

}  // namespace

std::unique_ptr<rewrite::Plugin> make_rewriter_plugin(rewrite::Rewriting& rewriting) {
    return std::make_unique<WriteCounter>(rewriting);
}

}  // namespace clarion::checks::dimensions
