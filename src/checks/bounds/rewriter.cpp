#include "checks/bounds/hoisting.hpp"
#include "checks/bounds/proof/slicer.hpp"
#include "checks/bounds/reads.hpp"
#include "rewrite/plugin.hpp"

namespace clarion::checks::bounds {

namespace {

using namespace rewrite;

/// A guard counts a fault, and is then false unless the access can be made without harm.
class Guards : public Plugin {
public:
    explicit Guards(Rewriting& rewriting) : Plugin(rewriting) {
        for (const clang::FunctionDecl* function : tree_.functions()) {
            if (function->doesThisDeclarationHaveABody()) note_inspection(*function);
            may_unroll_ &= llvm::none_of(function->parameters(), [](const clang::ParmVarDecl* parameter) {
                return parameter->getType()->isImageType();
            });
        }
        rewriting.unit.noted[noted_slice] = encode(slicer_.slice());
        if (may_unroll_) rewriting.unit.noted[noted_unrolling].emplace_back();
        for (std::int64_t guard = 0; guard < slicer_.slice().guards; ++guard)
            rewriting.unit.definitions += fmt::format(
                "#ifndef __CLARION_GUARD_{0}\n#define __CLARION_GUARD_{0}(test) test\n#endif\n", guard);
    }

    void enter(const clang::FunctionDecl& function, const Copier& /*copier*/) override {
        function_ = &function;
        hoister_.enter(function);
    }

    /// A variant with few guards gives loops their pragmas back. Guards leave other loops where they can.
    std::optional<Wrapping> around(const clang::Stmt& statement) override {
        const std::string pragma =
            may_unroll_ && slicer_.covers(statement) ? tree_.unroll_pragma_of(statement) : "";
        if (pragma.empty()) {
            const auto* loop = llvm::dyn_cast<clang::ForStmt>(&statement);
            return loop != nullptr && has_guards_alone_ ? hoister_.hoist_from(*loop) : std::nullopt;
        }
        Wrapping restored =
            wrap(tree_.extent_of(statement), "\n#ifdef __CLARION_UNROLLS\n" + pragma + "\n#endif\n", "");
        restored.is_innermost = true;
        return restored;
    }

    /// A local argument is aligned for the type that it points to. Another kernel may pass anything.
    std::optional<Wrapping> leave() override {
        if (!is_kernel(function_) || tree_.may_be_called(*function_)) return std::nullopt;
        std::string promises;
        for (const clang::ParmVarDecl* parameter : function_->parameters()) {
            const clang::QualType pointee = parameter->getType()->getPointeeType();
            if (!pointee.isNull() && pointee.getAddressSpace() == clang::LangAS::opencl_local &&
                !pointee->isIncompleteType())
                promises +=
                    fmt::format("{}.alignment = {};\n", rewriting_.provenances.variable_for(parameter),
                                tree_.alignment_of(pointee));
        }
        const std::size_t start = tree_.start_of(*function_->getBody());
        return wrap({start, start}, promises, "");
    }

    void on_kernel(const clang::FunctionDecl& kernel, KernelFacts& facts) override {
        if (const std::optional<std::int64_t> start = slicer_.start_of(kernel)) {
            Site& noted = facts.noted[noted_slice].emplace_back(Site{.constant = *start});
            for (const clang::ParmVarDecl* parameter : kernel.parameters()) {
                const clang::QualType pointee = parameter->getType()->getPointeeType();
                noted.details.push_back(
                    pointee.isNull() ? 1 : static_cast<std::uint32_t>(tree_.alignment_of(pointee)));
            }
        }
        for (const clang::ParmVarDecl* parameter : kernel.parameters()) {
            const unsigned position = parameter->getFunctionScopeIndex();
            if (parameter->getType()->isPointerType() && !may_be_read_through(*parameter, tree_))
                facts.noted["never read"].push_back({.constant = position});
        }
    }

    std::string guard_pointer(const PointerAccess& access) override {
        std::string flags = access.site.writes ? "__CLARION_WRITES" : "__CLARION_READS";
        if (access.site.writes && access.reads) flags += " | __CLARION_UPDATES";
        if (access.by_whole_group) flags += " | __CLARION_BY_GROUP";
        if (rewriting_.survey.knows_all_of(access.space)) flags += " | __CLARION_SPACE_IS_KNOWN";
        // On a GPU the addresses of the other spaces overlap.
        if (access.space == clang::LangAS::opencl_global || access.space == clang::LangAS::opencl_generic)
            flags += " | __CLARION_HAS_BASE";
        std::string misalignment = "0";
        if (rewriting_.survey.may_be_misaligned(access.space, access.alignment)) {
            misalignment = fmt::format("({}) & {}", access.aligned_address, access.alignment - 1);
            if (has_declarations(access.space) && !inspecting_.contains(function_))
                flags += fmt::format(" | __CLARION_ALIGNED_TO({})", access.alignment);
        }
        Site site = access.site;
        site.constant = static_cast<std::int64_t>(access.alignment);
        return slicer_.unless_proved(
            access.pointer, fmt::format("{}({}, {}, {}, {}, {}, {}, {})",
                                        hoister_.has_hoisted(access.pointer) ? "__CLARION_ALLOWS_IN_SWEEP"
                                                                             : "__CLARION_ALLOWS",
                                        rewriting_.add_site(std::move(site)), access.provenance.text,
                                        access.base, access.address, access.size, misalignment, flags));
    }

    std::string guard_index(const IndexAccess& access) override {
        return slicer_.unless_proved(
            access.expression,
            fmt::format("__CLARION_ALLOWS_INDEX({}, {}, {}, {}, {})", rewriting_.add_site(access.site),
                        rewriting_.provenances.identify(access.array), access.index, access.length,
                        access.array.element_size));
    }

private:
    /// Buffers have none, and are aligned for every type.
    [[nodiscard]] bool has_declarations(clang::LangAS space) const {
        return space == clang::LangAS::opencl_local || !rewriting_.survey.knows_all_of(space);
    }

    /// Code that takes an address as a number may round it up, or test it, before a cast. So may another
    /// unit.
    void note_inspection(const clang::FunctionDecl& function) {
        bool inspects = tree_.is_linked_later() && !is_kernel(&function);
        if (!inspects && !is_kernel(&function)) return;
        std::vector<const clang::FunctionDecl*> reached{&function};
        walk_with_callees(function, [&](const clang::Stmt* statement) {
            const auto* cast = llvm::dyn_cast<clang::CastExpr>(statement);
            if (cast != nullptr && cast->getCastKind() == clang::CK_PointerToIntegral)
                inspects |=
                    has_declarations(cast->getSubExpr()->getType()->getPointeeType().getAddressSpace());
            const auto* call = llvm::dyn_cast<clang::CallExpr>(statement);
            if (call == nullptr || !tree_.is_users(call->getDirectCallee())) return;
            inspects |= reached.emplace_back(call->getDirectCallee()->getDefinition()) == nullptr;
        });
        if (inspects) inspecting_.insert(reached.begin(), reached.end());
    }

    const Tree& tree_ = rewriting_.tree;
    const Slicer slicer_{rewriting_};
    Hoister hoister_{rewriting_, slicer_};
    /// Copies of a loop's body would also multiply what other checks add, and no proof takes that out.
    const bool has_guards_alone_ = rewriting_.instrumentation.needs == Need::provenance &&
                                   !rewriting_.instrumentation.includes("numeric");
    bool may_unroll_ = has_guards_alone_;
    const clang::FunctionDecl* function_ = nullptr;
    std::set<const clang::FunctionDecl*> inspecting_;  ///< Only their actual addresses are judged.
};

}  // namespace

std::unique_ptr<rewrite::Plugin> make_rewriter_plugin(rewrite::Rewriting& rewriting) {
    return std::make_unique<Guards>(rewriting);
}

}  // namespace clarion::checks::bounds
