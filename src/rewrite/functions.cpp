#include "rewrite/functions.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/TypeLoc.h>

#include "rewrite/body.hpp"
#include "rewrite/kernel_facts.hpp"
#include "rewrite/liberties.hpp"
#include "rewrite/spacers.hpp"
#include "rewrite/unguarded.hpp"

namespace clarion::check {

namespace {

std::vector<const clang::ParmVarDecl*> pointer_parameters(const clang::FunctionDecl& function) {
    std::vector<const clang::ParmVarDecl*> pointers;
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
        if (parameter->getType()->isPointerType()) pointers.push_back(parameter);
    }
    return pointers;
}

/// Gives the shadows of the parameters their values.
std::string receive_origins(const clang::FunctionDecl& function, const Tree& tree, Origins& origins) {
    std::string text;
    std::size_t position = 0;
    for (const clang::ParmVarDecl* parameter : pointer_parameters(function)) {
        const std::string shadow = origins.shadow(parameter);
        if (is_kernel(&function)) {
            const std::string name = parameter->getName().empty() ? "0" : parameter->getNameAsString();
            text += fmt::format(
                "{} = __clarion_from_argument({}, __clarion_passed_{});", shadow,
                tree.address_of(name, parameter->getType()->getPointeeType().getAddressSpace()), position);
            if (tree.checks().any())
                text += fmt::format(" {}.written = __clarion_written_{};", shadow, position);
            text += fmt::format(" __CLARION_KNOW({}, {});\n", position, shadow);
        } else {
            text += fmt::format("{} = __clarion_passed_{};\n", shadow, position);
        }
        ++position;
    }
    if (function.getReturnType()->isPointerType()) text += "*__clarion_result = __clarion_null();\n";
    return text;
}

/// Origins fold away only once helpers are inlined, which their guards make them too long for. Left apart, a
/// helper may also be specialised on a kernel's local array, whose address PoCL then changes in the kernel
/// alone.
void demand_inlining(const clang::FunctionDecl& helper, const Tree& tree, std::vector<Edit>& edits) {
    const std::size_t start = tree.extent_of(helper.getBeginLoc()).begin;
    edits.push_back({{start, start}, "__attribute__((always_inline)) "});
    for (const clang::NoInlineAttr* refusal : helper.specific_attrs<clang::NoInlineAttr>()) {
        if (!refusal->isInherited() && !refusal->isImplicit())
            edits.push_back({tree.extent_of(refusal->getRange()), ""});
    }
}

/// `entries` counts a kernel's pointers and local variables.
bool has_local_memory(const clang::FunctionDecl& kernel, std::size_t entries) {
    const std::vector<const clang::ParmVarDecl*> pointers = pointer_parameters(kernel);
    return entries > pointers.size() || llvm::any_of(pointers, [](const clang::ParmVarDecl* pointer) {
               return pointer->getType()->getPointeeType().getAddressSpace() == clang::LangAS::opencl_local;
           });
}

void rewrite_definition(const clang::FunctionDecl& function, Rewriting& rewriting, std::vector<Edit>& edits) {
    const Tree& tree = rewriting.tree;
    rewriting.origins.enter(function);
    BodyRewriter body(rewriting, function, pointer_parameters(function).size());
    const std::vector<Edit> inner = body.rewrite();
    const std::string received = receive_origins(function, tree, rewriting.origins);
    std::string opening = "\n";
    std::string closing = last_spacer(*function.getBody(), rewriting.barriers);
    if (tree.checks().any()) closing += "\n__clarion_end:;\n";
    if (is_kernel(&function)) {
        KernelFacts& facts = rewriting.unit.kernels[function.getNameAsString()] = facts_of(function, tree);
        opening += fmt::format("__CLARION_ENTER({});\n", body.entries());
        if (tree.checks().any()) {
            const bool has_local = has_local_memory(function, body.entries());
            facts.works_in_groups = has_local || rewriting.barriers.may_be_met_in(function);
            const std::string how =
                fmt::format("{}, {}", tree.may_be_called(function) ? "__clarion_caller" : "0", has_local);
            opening += fmt::format("__CLARION_BEGIN_WATCH({});\n", how);
            closing += fmt::format("__clarion_end_watch(__clarion_watching, {});\n", how);
        }
    }
    const std::size_t start = tree.start_of(*function.getBody());
    const std::size_t end = tree.extent_of(function.getBody()->getEndLoc()).begin;
    edits.push_back({{start, start}, opening + rewriting.origins.declarations() + received});
    edits.insert(edits.end(), inner.begin(), inner.end());
    edits.push_back({{end, end}, closing});
}

}  // namespace

Edit add_parameters(const clang::FunctionDecl& function, const Tree& tree) {
    const clang::FunctionTypeLoc written = function.getFunctionTypeLoc();
    if (!written) throw Unsupported("its program declares a function through a typedef");
    const bool kernel = is_kernel(&function);
    std::string added = kernel
                            ? "__global uint* __clarion_report, uint __clarion_launch, uint __clarion_modes"
                            : "__private const __clarion_state* __clarion";
    if (tree.checks().any()) {
        added += kernel ? ", __global uchar* __clarion_shadow, ulong __clarion_caller"
                        : ", __private __clarion_watch* __clarion_watching";
    }
    for (std::size_t i = 0; i < pointer_parameters(function).size(); ++i) {
        added += fmt::format(", {} __clarion_passed_{}", kernel ? "ulong4" : "__clarion_origin", i);
        if (kernel && tree.checks().any()) added += fmt::format(", __global uchar* __clarion_written_{}", i);
    }
    if (function.getReturnType()->isPointerType()) added += ", __private __clarion_origin* __clarion_result";

    const std::size_t close = tree.extent_of(written.getRParenLoc()).begin;
    if (function.param_empty()) return {{tree.extent_of(written.getLParenLoc()).begin + 1, close}, added};
    return {{close, close}, ", " + added};
}

void rewrite_functions(const Tree& tree, Unit& unit) {
    Rewriting rewriting{tree, unit};
    std::vector<Edit> edits;
    for (const clang::FunctionDecl* function : tree.functions()) {
        if (!is_kernel(function)) demand_inlining(*function, tree, edits);
        edits.push_back(add_parameters(*function, tree));
        if (!function->doesThisDeclarationHaveABody()) continue;
        rewrite_definition(*function, rewriting, edits);
        if (unit.unguarded.empty()) unit.unguarded = first_unguarded_access(*function, tree);
    }
    unit.has_variables = rewriting.survey.has_global_variables();
    if (tree.checks().any()) unit.liberties = liberties_of(tree);
    const bool any_unknown = rewriting.origins.any_unknown() || tree.is_linked_later();
    unit.source = fmt::format("#define __CLARION_ANY_UNKNOWN {}\n{}\n", any_unknown ? 1 : 0,
                              tree.text_of(tree.whole(), std::move(edits)));
}

}  // namespace clarion::check
