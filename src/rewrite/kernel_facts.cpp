#include "rewrite/kernel_facts.hpp"

#include "rewrite/unguarded.hpp"

namespace clarion::check {

namespace {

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

/// The calls that ask for a position in the second or third dimension, in the kernel and all that it calls.
/// None if it asks how many dimensions there are, for then it is written to take any number.
std::vector<DimensionUse> dimension_uses(const clang::FunctionDecl& kernel, const Tree& tree) {
    std::vector<DimensionUse> uses;
    bool adapts = false;
    const auto visit = [&](const clang::Stmt* statement) {
        const auto* call = llvm::dyn_cast<clang::CallExpr>(statement);
        const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
        if (callee == nullptr) return;
        const std::string name = callee->getNameAsString();
        adapts |= name == "get_work_dim";
        if (name != "get_global_id" && name != "get_local_id" && name != "get_group_id") return;
        const std::int64_t dimension =
            call->getNumArgs() == 1 ? tree.constant_value(call->getArg(0)).value_or(0) : 0;
        if (dimension == 1 || dimension == 2)
            uses.push_back({static_cast<unsigned>(dimension), name, tree.line_of(call->getExprLoc())});
    };
    walk_with_callees(kernel, visit);
    return adapts ? std::vector<DimensionUse>{} : uses;
}

}  // namespace

KernelFacts facts_of(const clang::FunctionDecl& kernel, const Tree& tree) {
    KernelFacts facts{.dimension_uses = dimension_uses(kernel, tree),
                      .unguarded = first_unguarded_access(kernel, tree)};
    for (const clang::ParmVarDecl* declaration : kernel.parameters()) {
        const Parameter& parameter = facts.signature.emplace_back(parameter_of(*declaration, tree));
        facts.arguments.push_back(
            parameter.is_pointer() ? tree.describe(parameter.name, declaration->getType()->getPointeeType())
                                   : MemoryObject{});
    }
    return facts;
}

}  // namespace clarion::check
