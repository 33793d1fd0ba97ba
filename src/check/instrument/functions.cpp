#include "check/instrument/functions.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/TypeLoc.h>

#include "check/instrument/body.hpp"
#include "check/instrument/kernel_facts.hpp"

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
                "{0} = __clarion_from_argument({1}, __clarion_passed_{2}); __CLARION_KNOW({2}, {0});\n",
                shadow, tree.address_of(name, parameter->getType()->getPointeeType().getAddressSpace()),
                position);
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

void rewrite_definition(const clang::FunctionDecl& function, const Tree& tree, Origins& origins,
                        BoundsCheck& bounds, std::vector<Edit>& edits) {
    origins.enter(function);
    BodyRewriter body(tree, origins, bounds, function, pointer_parameters(function).size());
    const std::vector<Edit> inner = body.rewrite();
    const std::string received = receive_origins(function, tree, origins);
    const std::string state =
        is_kernel(&function) ? fmt::format("__CLARION_ENTER({});\n", body.entries()) : "";
    const std::size_t start = tree.start_of(*function.getBody());
    edits.push_back({{start, start}, "\n" + state + origins.declarations() + received});
    edits.insert(edits.end(), inner.begin(), inner.end());
}

}  // namespace

Edit add_parameters(const clang::FunctionDecl& function, const Tree& tree) {
    const clang::FunctionTypeLoc written = function.getFunctionTypeLoc();
    if (!written) throw Unsupported("its program declares a function through a typedef");
    const bool kernel = is_kernel(&function);
    std::string added = kernel
                            ? "__global uint* __clarion_report, uint __clarion_launch, uint __clarion_has_svm"
                            : "__private const __clarion_state* __clarion";
    for (std::size_t i = 0; i < pointer_parameters(function).size(); ++i)
        added += fmt::format(", {} __clarion_passed_{}", kernel ? "ulong4" : "__clarion_origin", i);
    if (function.getReturnType()->isPointerType()) added += ", __private __clarion_origin* __clarion_result";

    const std::size_t close = tree.extent_of(written.getRParenLoc()).begin;
    if (function.param_empty()) return {{tree.extent_of(written.getLParenLoc()).begin + 1, close}, added};
    return {{close, close}, ", " + added};
}

void rewrite_functions(const Tree& tree, Unit& unit) {
    const Survey survey(tree);
    Origins origins(tree, unit);
    BoundsCheck bounds(survey, origins, unit);
    std::vector<Edit> edits;
    for (const clang::FunctionDecl* function : tree.functions()) {
        if (!is_kernel(function)) demand_inlining(*function, tree, edits);
        edits.push_back(add_parameters(*function, tree));
        if (!function->doesThisDeclarationHaveABody()) continue;
        rewrite_definition(*function, tree, origins, bounds, edits);
        if (is_kernel(function)) unit.kernels[function->getNameAsString()] = facts_of(*function, tree);
    }
    const bool any_unknown = origins.any_unknown() || tree.is_linked_later();
    unit.source = fmt::format("#define __CLARION_ANY_UNKNOWN {}\n{}\n", any_unknown ? 1 : 0,
                              tree.text_of(tree.whole(), std::move(edits)));
}

}  // namespace clarion::check
