#pragma once

// How a kernel's source uses images. No variable can hold one, so each is a parameter of its function, and
// what a check needs to know of it is passed beside it.

#include <span>

#include "rewrite/tree.hpp"

namespace clarion::checks::images {

/// A call of read_image or write_image.
struct ImageAccess {
    unsigned image = 0;  ///< The position of the function's parameter.
    bool writes = false;
    bool is_read_write = false;  ///< The parameter is declared so.
    std::string needs;           ///< OpenCL C for its bits of image_bits.h.
    std::string sampler;         ///< OpenCL C for its companion.

    unsigned coordinates = 0;  ///< The position of the call's argument.
    std::string scalar;        ///< "int" or "float"
    unsigned lanes = 0;        ///< That mean something, with the layer.
    unsigned axes = 0;         ///< Of those, how many have to lie in the image.

    /// "image, sampler, axes, coordinates" for device code, given the call's arguments.
    [[nodiscard]] std::string operands(std::span<const std::string> arguments) const;
};

/// Nothing for any other expression, or for an access that cannot be checked.
std::optional<ImageAccess> image_access_by(const clang::Expr& expression, const rewrite::Tree& tree);

/// Whether the call uses an image or a sampler in a way that cannot be checked, such as with a level of
/// detail.
bool is_opaque_image_use(const clang::CallExpr& call, const rewrite::Tree& tree);

/// A hidden parameter for each of the function's images. A call passes the caller's own, or else `otherwise`.
std::vector<rewrite::HiddenParameter> companions_of_images(const clang::FunctionDecl& function,
                                                           const clang::CallExpr* call,
                                                           const std::string& type, const std::string& name,
                                                           const std::string& otherwise);

std::vector<rewrite::HiddenParameter> companions_of_samplers(const clang::FunctionDecl& function,
                                                             const clang::CallExpr* call,
                                                             const rewrite::Tree& tree);

}  // namespace clarion::checks::images
