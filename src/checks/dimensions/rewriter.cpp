#include "rewrite/plugin.hpp"

namespace clarion::checks::dimensions {

namespace {

using namespace rewrite;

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

    /// Notes the calls such as get_global_id(1), in the kernel and all that it calls. A kernel that asks how
    /// many dimensions there are is written to take any number.
    void on_kernel(const clang::FunctionDecl& kernel, KernelFacts& facts) override {
        const Tree& tree = rewriting_.tree;
        std::vector<Site> uses;
        bool adapts = false;
        walk_with_callees(kernel, [&](const clang::Stmt* statement) {
            const auto* call = llvm::dyn_cast<clang::CallExpr>(statement);
            const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
            if (callee == nullptr) return;
            const std::string name = callee->getNameAsString();
            adapts |= name == "get_work_dim";
            if (name != "get_global_id" && name != "get_local_id" && name != "get_group_id") return;
            const std::int64_t dimension =
                call->getNumArgs() == 1 ? tree.constant_value(call->getArg(0)).value_or(0) : 0;
            if (dimension == 1 || dimension == 2)
                uses.push_back(
                    {.line = tree.line_of(call->getExprLoc()), .builtin = name, .constant = dimension});
        });
        if (!adapts && !uses.empty()) facts.noted["dimensions"] = std::move(uses);
    }
};

}  // namespace

std::unique_ptr<rewrite::Plugin> make_rewriter_plugin(rewrite::Rewriting& rewriting) {
    return std::make_unique<WriteCounter>(rewriting);
}

}  // namespace clarion::checks::dimensions
