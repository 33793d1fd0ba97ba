#include "checks/images/access.hpp"

#include <fmt/core.h>
#include <llvm/ADT/SmallPtrSet.h>

#include "checks/images/image_bits.h"

namespace clarion::checks::images {

namespace {

using rewrite::HiddenParameter;
using rewrite::Tree;

struct Shape {
    std::string_view type;
    std::string_view bit;
    unsigned axes;
    bool has_layers = false;
};

/// Multi-sample images are left out.
constexpr std::array shapes{Shape{"image1d_t", "1D", 1},
                            Shape{"image1d_buffer_t", "1D_BUFFER", 1},
                            Shape{"image1d_array_t", "1D_ARRAY", 1, true},
                            Shape{"image2d_t", "2D", 2},
                            Shape{"image2d_depth_t", "2D", 2},
                            Shape{"image2d_array_t", "2D_ARRAY", 2, true},
                            Shape{"image2d_array_depth_t", "2D_ARRAY", 2, true},
                            Shape{"image3d_t", "3D", 3}};

/// By what follows read_image or write_image; empty for an unknown function.
std::string_view channel_bit(llvm::StringRef suffix) {
    if (suffix == "f" || suffix == "h") return "FLOAT";
    if (suffix == "ui") return "UINT";
    return suffix == "i" ? "INT" : "";
}

template <class Declaration>
const Declaration* named_by(const clang::Expr& expression) {
    const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(expression.IgnoreParenCasts());
    return name != nullptr ? llvm::dyn_cast<Declaration>(name->getDecl()) : nullptr;
}

/// OpenCL C for its companion. Empty for one that is not known here, as when another unit defines it.
std::string sampler_of(const clang::Expr& expression, const Tree& tree) {
    const clang::Expr* value = expression.IgnoreParenCasts();
    llvm::SmallPtrSet<const clang::VarDecl*, 4> followed;
    while (!value->getType()->isIntegerType()) {
        const auto* variable = named_by<clang::VarDecl>(*value);
        if (const auto* parameter = llvm::dyn_cast_or_null<clang::ParmVarDecl>(variable))
            return fmt::format("__clarion_sampler_{}", parameter->getFunctionScopeIndex());
        if (variable == nullptr || variable->getAnyInitializer() == nullptr ||
            !followed.insert(variable).second)
            return {};
        value = variable->getAnyInitializer()->IgnoreParenCasts();
    }
    const std::optional<std::int64_t> bits = tree.constant_value(value);
    if (!bits) return {};
    // Drivers take the nearest pixel where no filter is named.
    return std::to_string((*bits & __CLARION_SAMPLER_LINEAR) != 0 ? *bits
                                                                  : *bits | __CLARION_SAMPLER_NEAREST);
}

}  // namespace

std::string ImageAccess::operands(std::span<const std::string> arguments) const {
    // The argument may be of another type, which the call converts.
    constexpr std::array padded{"({0})({1}), 0, 0, 0", "({0}2)({1}), 0, 0", "(({0}4)({1})).xyz, 0"};
    return fmt::format("__clarion_image_{}, {}, {}, ({}4)({})", image, sampler, axes, scalar,
                       fmt::format(fmt::runtime(padded[lanes - 1]), scalar, arguments[coordinates]));
}

std::optional<ImageAccess> image_access_by(const clang::Expr& expression, const Tree& tree) {
    const auto* call = llvm::dyn_cast<clang::CallExpr>(&expression);
    const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
    if (callee == nullptr || callee->getIdentifier() == nullptr || call->getNumArgs() < 2) return {};
    llvm::StringRef name = callee->getName();
    const bool writes = name.consume_front("write_image");
    if ((!writes && !name.consume_front("read_image")) || channel_bit(name).empty()) return {};

    const auto* image = named_by<clang::ParmVarDecl>(*call->getArg(0));
    if (image == nullptr) return {};
    const std::string type = tree.name_of(image->getType().getCanonicalType());
    const auto* shape =
        std::ranges::find_if(shapes, [&](const Shape& each) { return type.ends_with(each.type); });
    const bool has_sampler = call->getArg(1)->getType()->isSamplerT();
    const std::string sampler = has_sampler ? sampler_of(*call->getArg(1), tree) : "0";
    // A further argument is a level of detail or a gradient.
    if (shape == shapes.end() || sampler.empty() || call->getNumArgs() != (writes || has_sampler ? 3 : 2))
        return {};

    const unsigned coordinates = has_sampler ? 2 : 1;
    const unsigned lanes = shape->axes + (shape->has_layers ? 1 : 0);
    return ImageAccess{
        .image = image->getFunctionScopeIndex(),
        .writes = writes,
        .is_read_write = type.find("read_write") != std::string::npos,
        .needs = fmt::format("__CLARION_IMAGE_{} | __CLARION_IMAGE_{} | __CLARION_IMAGE_{}",
                             writes ? "WRITE" : "READ", channel_bit(name), shape->bit),
        .sampler = sampler,
        .coordinates = coordinates,
        .scalar = call->getArg(coordinates)->getType()->hasFloatingRepresentation() ? "float" : "int",
        .lanes = lanes,
        .axes = writes ? lanes : shape->axes};
}

bool is_opaque_image_use(const clang::CallExpr& call, const Tree& tree) {
    const clang::FunctionDecl* callee = call.getDirectCallee();
    if (callee == nullptr) return false;
    if (tree.is_users(callee)) {
        return llvm::any_of(call.arguments(), [&](const clang::Expr* argument) {
            if (argument->getType()->isSamplerT()) return sampler_of(*argument, tree).empty();
            return argument->getType()->isImageType() && named_by<clang::ParmVarDecl>(*argument) == nullptr;
        });
    }
    const auto is_image = [](const clang::Expr* argument) { return argument->getType()->isImageType(); };
    return llvm::any_of(call.arguments(), is_image) && !callee->getNameAsString().starts_with("get_image_") &&
           !image_access_by(call, tree);
}

std::vector<HiddenParameter> companions_of_images(const clang::FunctionDecl& function,
                                                  const clang::CallExpr* call, const std::string& type,
                                                  const std::string& name, const std::string& otherwise) {
    std::vector<HiddenParameter> companions;
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
        if (!parameter->getType()->isImageType()) continue;
        const unsigned position = parameter->getFunctionScopeIndex();
        const auto* own = call != nullptr ? named_by<clang::ParmVarDecl>(*call->getArg(position)) : nullptr;
        companions.push_back({type, name, static_cast<int>(position),
                              own != nullptr
                                  ? fmt::format("__clarion_{}_{}", name, own->getFunctionScopeIndex())
                                  : otherwise});
    }
    return companions;
}

std::vector<HiddenParameter> companions_of_samplers(const clang::FunctionDecl& function,
                                                    const clang::CallExpr* call, const Tree& tree) {
    std::vector<HiddenParameter> companions;
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
        if (!parameter->getType()->isSamplerT()) continue;
        const unsigned position = parameter->getFunctionScopeIndex();
        const std::string passed = call != nullptr ? sampler_of(*call->getArg(position), tree) : "";
        // Nothing is wrong with a clamping sampler.
        companions.push_back({"uint", "sampler", static_cast<int>(position),
                              passed.empty() ? "__CLARION_SAMPLER_CLAMP" : passed});
    }
    return companions;
}

}  // namespace clarion::checks::images
