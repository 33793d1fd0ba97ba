#include "rewrite/functions.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/TypeLoc.h>

#include "rewrite/analysis/opaque.hpp"
#include "rewrite/body.hpp"
#include "rewrite/spacers.hpp"

namespace clarion::rewrite {

namespace {

constexpr int none = HiddenParameter::no_pointer;

Parameter::Role role_of(clang::QualType type) {
    using Role = Parameter::Role;
    if (type->isImageType()) return Role::image;
    if (type->isSamplerT()) return Role::sampler;
    if (type->isOpenCLSpecificType()) return Role::other;
    if (!type->isPointerType()) return Role::value;
    switch (type->getPointeeType().getAddressSpace()) {
        case clang::LangAS::opencl_local: return Role::local_pointer;
        case clang::LangAS::opencl_constant: return Role::constant_pointer;
        default: return Role::global_pointer;
    }
}

Parameter parameter_of(const clang::ParmVarDecl& declaration, const Tree& tree) {
    const clang::QualType type = declaration.getType();
    Parameter parameter{
        .name = declaration.getNameAsString(), .type = tree.name_of(type), .role = role_of(type)};
    if (parameter.role != Parameter::Role::value) return parameter;
    parameter.size = tree.size_of(type);
    const auto* vector = type->getAs<clang::VectorType>();
    const clang::QualType lane = vector != nullptr ? vector->getElementType() : type;
    if (lane->isRealFloatingType()) parameter.float_size = tree.size_of(lane);
    return parameter;
}

KernelFacts facts_of(const clang::FunctionDecl& kernel, const Rewriting& rewriting) {
    const Tree& tree = rewriting.tree;
    KernelFacts facts{.hidden = hidden_parameters(kernel, rewriting),
                      .opaque_access = first_opaque_access(kernel, tree)};
    for (const clang::ParmVarDecl* declaration : kernel.parameters()) {
        const Parameter& parameter = facts.signature.emplace_back(parameter_of(*declaration, tree));
        facts.arguments.push_back(
            parameter.is_pointer() ? tree.describe(parameter.name, declaration->getType()->getPointeeType())
                                   : MemoryObject{});
    }
    for (const auto& plugin : rewriting.plugins) plugin->on_kernel(kernel, facts);
    return facts;
}

/// Whether it is a struct whose slots a call passes. The host has none to give a kernel.
bool comes_with_slots(clang::QualType type, const clang::FunctionDecl& function, const Rewriting& rewriting) {
    return !is_kernel(&function) && type->isRecordType() && !rewriting.provenances.slots_in(type).empty();
}

/// Fills the slots of the parameters that have any, after receive_provenances().
std::string receive_slots(const clang::FunctionDecl& function, Rewriting& rewriting) {
    Provenances& provenances = rewriting.provenances;
    std::string text;
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
        if (!provenances.has_slots(*parameter)) continue;
        const clang::QualType type = parameter->getType();
        const std::string slots = provenances.slots_for(parameter, type);
        if (type->isPointerType()) {
            text += fmt::format("__clarion_fill({}, {}, {});\n", slots,
                                rewriting.tree.address_of(parameter->getNameAsString(),
                                                          type->getPointeeType().getAddressSpace()),
                                provenances.variable_for(parameter));
        } else if (comes_with_slots(type, function, rewriting)) {
            for (const std::uint64_t slot : provenances.slots_in(type))
                text += fmt::format("if (__clarion_passed_{0}) {1}[{2}] = __clarion_passed_{0}[{2}];\n",
                                    parameter->getFunctionScopeIndex(), slots, slot);
        }
    }
    return text;
}

/// Gives the companions of the pointer parameters their values.
std::string receive_provenances(const clang::FunctionDecl& function, Rewriting& rewriting) {
    std::string text;
    std::size_t entry = 0;
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
        if (!rewriting.provenances.tracks(parameter->getType())) continue;
        const std::string variable = rewriting.provenances.variable_for(parameter);
        const unsigned position = parameter->getFunctionScopeIndex();
        if (!is_kernel(&function)) {
            text += fmt::format("{} = __clarion_passed_{};\n", variable, position);
            continue;
        }
        const std::string name = parameter->getName().empty() ? "0" : parameter->getNameAsString();
        const clang::LangAS space = parameter->getType()->getPointeeType().getAddressSpace();
        const std::string given = fmt::format("__clarion_from_argument({}, __clarion_passed_{})",
                                              rewriting.tree.address_of(name, space), position);
        text += fmt::format("{} = {};", variable, rewriting.provenances.in_space(given, space));
        // As a constant it takes no register, and lets the compiler tell an argument from a variable.
        if (!rewriting.tree.may_be_called(function))
            text += fmt::format(" {}.object = {};", variable, position);
        if (rewriting.instrumentation.has(Need::shadow))
            text += fmt::format(" __clarion_receive_shadow(&{0}, __clarion_map_{1}, __clarion_view_{1});",
                                variable, position);
        text += fmt::format(" __CLARION_KNOW({}, {});\n", entry++, variable);
    }
    if (rewriting.provenances.tracks(function.getReturnType()))
        text += "*__clarion_result = __clarion_null();\n";
    return text;
}

/// Provenances fold away only once helpers are inlined, which their guards make them too long for. Left
/// apart, a helper may also be specialised on a kernel's local array, whose address PoCL then changes in the
/// kernel alone.
void settle_inlining(const clang::FunctionDecl& helper, Rewriting& rewriting, std::vector<Edit>& edits) {
    const Tree& tree = rewriting.tree;
    const bool is_apart =
        llvm::any_of(rewriting.plugins, [&](const auto& plugin) { return plugin->keeps_apart(helper); });
    const std::size_t start = tree.extent_of(helper.getBeginLoc()).begin;
    edits.push_back({{start, start}, is_apart ? "__CLARION_APART " : "__attribute__((always_inline)) "});
    for (const clang::NoInlineAttr* refusal : helper.specific_attrs<clang::NoInlineAttr>()) {
        if (!refusal->isInherited() && !refusal->isImplicit())
            edits.push_back({tree.extent_of(refusal->getRange()), ""});
    }
}

void rewrite_definition(const clang::FunctionDecl& function, Rewriting& rewriting, std::vector<Edit>& edits) {
    const Tree& tree = rewriting.tree;
    const bool has_shadow = rewriting.instrumentation.has(Need::shadow);
    const std::size_t pointers =
        llvm::count_if(function.parameters(), [&](const clang::ParmVarDecl* parameter) {
            return rewriting.provenances.tracks(parameter->getType());
        });
    rewriting.provenances.enter(function);
    BodyRewriter body(rewriting, function, pointers);
    const std::vector<Edit> inner = body.rewrite();
    std::string received = receive_provenances(function, rewriting);
    received += receive_slots(function, rewriting);
    std::string opening = "\n";
    std::string closing = last_spacer(*function.getBody(), rewriting.barriers);
    if (has_shadow) closing += "\n__clarion_end:;\n";
    if (is_kernel(&function)) {
        for (const auto& plugin : rewriting.plugins) closing += plugin->at_kernel_end();
        KernelFacts& facts = rewriting.unit.kernels[function.getNameAsString()] =
            facts_of(function, rewriting);
        opening += rewriting.instrumentation.has(Need::provenance)
                       ? fmt::format("__CLARION_ENTER_KNOWING({});\n", body.entries())
                       : "__CLARION_ENTER(0, 0);\n";
        if (has_shadow) {
            const bool has_local =
                body.entries() > pointers || llvm::any_of(facts.signature, [](const Parameter& parameter) {
                    return parameter.role == Parameter::Role::local_pointer;
                });
            facts.works_in_groups = has_local || rewriting.barriers.may_be_met_in(function);
            const std::string how =
                fmt::format("{}, {}", tree.may_be_called(function) ? "__clarion_caller" : "0", has_local);
            opening += fmt::format("__CLARION_BEGIN_ITEM({});\n", how);
            closing += fmt::format("__clarion_end_item(__clarion_item, {});\n", how);
        }
    }
    const std::size_t start = tree.start_of(*function.getBody());
    const std::size_t end = tree.extent_of(function.getBody()->getEndLoc()).begin;
    edits.push_back({{start, start}, opening + rewriting.provenances.declarations() + received});
    edits.insert(edits.end(), inner.begin(), inner.end());
    edits.push_back({{end, end}, closing});
}

}  // namespace

std::vector<HiddenParameter> hidden_parameters(const clang::FunctionDecl& function,
                                               const Rewriting& rewriting, const clang::CallExpr* call) {
    const bool kernel = is_kernel(&function);
    const bool has_shadow = rewriting.instrumentation.has(Need::shadow);
    std::vector<HiddenParameter> hidden = rewriting.hidden;
    if (!kernel) hidden = {{.type = "__private const __clarion_state*", .forwarded = "__clarion"}};
    if (!kernel && has_shadow)
        hidden.push_back({"__private __clarion_item_state*", "item", none, "__clarion_item"});
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
        const auto position = static_cast<int>(parameter->getFunctionScopeIndex());
        if (comes_with_slots(parameter->getType(), function, rewriting))
            hidden.push_back({"__private const __clarion_slot*", "passed", position, "{0}"});
        if (!rewriting.provenances.tracks(parameter->getType())) continue;
        if (!kernel) hidden.push_back({"__clarion_provenance", "passed", position, "{0}"});
        if (kernel) hidden.push_back({"ulong4", "passed", position, "__clarion_to_argument({0}, {1})"});
        if (!kernel || !has_shadow) continue;
        hidden.push_back({"__global uchar*", "map", position, "{0}.map"});
        hidden.push_back({"ulong2", "view", position, "(ulong2)({0}.view, 0)"});
    }
    if (rewriting.provenances.tracks(function.getReturnType()))
        hidden.push_back({"__private __clarion_provenance*", "result", none, "&{2}"});
    if (comes_with_slots(function.getReturnType(), function, rewriting))
        hidden.push_back({"__private __clarion_slot*", "result", none, "{2}"});
    for (const auto& plugin : rewriting.plugins)
        llvm::append_range(hidden, plugin->companions(function, call));
    return hidden;
}

Edit add_parameters(const clang::FunctionDecl& function, const Rewriting& rewriting) {
    const clang::FunctionTypeLoc written = function.getFunctionTypeLoc();
    if (!written) throw Unsupported("its program declares a function through a typedef");
    std::string added;
    for (const auto& [type, name, pointer, forwarded] : hidden_parameters(function, rewriting)) {
        added += fmt::format(", {} __clarion{}{}", type, name.empty() ? "" : "_", name);
        if (pointer != none) added += fmt::format("_{}", pointer);
    }
    const std::size_t close = rewriting.tree.extent_of(written.getRParenLoc()).begin;
    if (!function.param_empty()) return {{close, close}, added};
    return {{rewriting.tree.extent_of(written.getLParenLoc()).begin + 1, close}, added.substr(2)};
}

void rewrite_functions(Rewriting& rewriting) {
    const Tree& tree = rewriting.tree;
    Unit& unit = rewriting.unit;
    if (rewriting.instrumentation.has(Need::provenance))
        rewriting.hidden.push_back({"uint", "follows_any_pointer"});
    if (rewriting.instrumentation.has(Need::shadow))
        llvm::append_range(rewriting.hidden, shadow_parameters());

    std::vector<Edit> edits;
    for (const clang::FunctionDecl* function : tree.functions()) {
        if (!is_kernel(function)) settle_inlining(*function, rewriting, edits);
        edits.push_back(add_parameters(*function, rewriting));
        if (!function->doesThisDeclarationHaveABody()) continue;
        rewrite_definition(*function, rewriting, edits);
        if (unit.opaque_access.empty()) unit.opaque_access = first_opaque_access(*function, tree);
    }
    for (const auto& plugin : rewriting.plugins) plugin->finish();
    unit.has_variables = rewriting.survey.has_global_variables();
    unit.aliasing = rewriting.survey.aliasing();
    unit.source = tree.text_of(tree.whole(), std::move(edits)) + '\n';
    unit.definitions += "#define __CLARION_HIDDEN(X)";
    for (const HiddenParameter& parameter : rewriting.hidden)
        unit.definitions += fmt::format(" X({}, {})", parameter.type, parameter.name);
    unit.definitions += fmt::format("\n#define __CLARION_ANY_UNKNOWN {:d}\n",
                                    rewriting.provenances.any_unknown() || tree.is_linked_later());
}

}  // namespace clarion::rewrite
