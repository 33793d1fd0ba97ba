#pragma once

// Images and samplers on the host: as kernels are told of them, and in words.

#include "instrumented/launch.hpp"

namespace clarion::checks::images {

#include "checks/images/image_bits.h"

/// What the driver says of an image.
struct Image {
    explicit Image(const intercept::Memory& of);

    /// "'in' (argument 0, a 2D image of 640 x 480 pixels)".
    [[nodiscard]] std::string describe(const std::string& opening) const;

    const intercept::Memory& memory;
    cl_image_format format;
    cl_uint allows = 0;  ///< Bits of image_bits.h.
    std::string_view noun;
    std::size_t lanes = 0;  ///< Of its coordinates, with the layer.
    bool has_layers = false;
};

/// Null unless the argument is an image.
const Image* image_of(const intercept::KernelArgument& argument);

/// Bits of image_bits.h. Throws Uncheckable unless the argument is a sampler.
cl_uint sampler_bits_of(const intercept::KernelArgument& argument);

/// "CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST".
std::string sampler_name(cl_uint bits);

}  // namespace clarion::checks::images
