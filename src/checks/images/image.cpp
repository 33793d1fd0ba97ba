#include "checks/images/image.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace clarion::checks::images {

namespace {

using intercept::ask;
using intercept::driver;

struct ImageType {
    cl_mem_object_type type;
    cl_uint bit;
    std::string_view noun;
    std::size_t lanes;
    bool has_layers = false;
};

constexpr std::array image_types{
    ImageType{CL_MEM_OBJECT_IMAGE1D, __CLARION_IMAGE_1D, "1D image", 1},
    ImageType{CL_MEM_OBJECT_IMAGE1D_BUFFER, __CLARION_IMAGE_1D_BUFFER, "1D buffer image", 1},
    ImageType{CL_MEM_OBJECT_IMAGE1D_ARRAY, __CLARION_IMAGE_1D_ARRAY, "1D image array", 2, true},
    ImageType{CL_MEM_OBJECT_IMAGE2D, __CLARION_IMAGE_2D, "2D image", 2},
    ImageType{CL_MEM_OBJECT_IMAGE2D_ARRAY, __CLARION_IMAGE_2D_ARRAY, "2D image array", 3, true},
    ImageType{CL_MEM_OBJECT_IMAGE3D, __CLARION_IMAGE_3D, "3D image", 3}};

cl_uint channel_bits(cl_channel_type type) {
    switch (type) {
        case CL_SIGNED_INT8:
        case CL_SIGNED_INT16:
        case CL_SIGNED_INT32: return __CLARION_IMAGE_INT;
        case CL_UNSIGNED_INT8:
        case CL_UNSIGNED_INT16:
        case CL_UNSIGNED_INT32: return __CLARION_IMAGE_UINT;
        default: break;
    }
    // An extension's type has rules of its own.
    const bool is_core = type >= CL_SNORM_INT8 && type <= CL_UNORM_INT_101010_2;
    return is_core ? __CLARION_IMAGE_FLOAT : __CLARION_IMAGE_CHANNELS;
}

cl_uint addressing_bits(cl_addressing_mode mode) {
    switch (mode) {
        case CL_ADDRESS_NONE: return __CLARION_SAMPLER_NONE;
        case CL_ADDRESS_CLAMP_TO_EDGE: return __CLARION_SAMPLER_CLAMP_TO_EDGE;
        case CL_ADDRESS_REPEAT: return __CLARION_SAMPLER_REPEAT;
        case CL_ADDRESS_MIRRORED_REPEAT: return __CLARION_SAMPLER_MIRRORED_REPEAT;
        default: return __CLARION_SAMPLER_CLAMP;
    }
}

struct Sampler {
    explicit Sampler(cl_sampler handle) {
        const auto setting = [&](cl_sampler_info name) {
            return ask<cl_uint>(driver.clGetSamplerInfo, handle, name);
        };
        bits = addressing_bits(setting(CL_SAMPLER_ADDRESSING_MODE));
        bits |= setting(CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR ? __CLARION_SAMPLER_LINEAR
                                                                    : __CLARION_SAMPLER_NEAREST;
        if (setting(CL_SAMPLER_NORMALIZED_COORDS) != CL_FALSE) bits |= __CLARION_SAMPLER_NORMALIZED;
    }

    cl_uint bits = 0;
};

}  // namespace

Image::Image(const intercept::Memory& of)
    : memory(of),
      format(ask<cl_image_format>(driver.clGetImageInfo, static_cast<cl_mem>(of.handle), CL_IMAGE_FORMAT)) {
    const auto* type = std::ranges::find(image_types, memory.shape, &ImageType::type);
    if (type == image_types.end()) throw instrumented::Uncheckable("one of its images is of an unknown type");
    allows = type->bit | channel_bits(format.image_channel_data_type);
    if ((memory.flags & CL_MEM_WRITE_ONLY) == 0) allows |= __CLARION_IMAGE_READ;
    if ((memory.flags & CL_MEM_READ_ONLY) == 0) allows |= __CLARION_IMAGE_WRITE;
    noun = type->noun;
    lanes = type->lanes;
    has_layers = type->has_layers;
}

std::string Image::describe(const std::string& opening) const {
    const auto sides = std::span(memory.pixels).first(has_layers ? lanes - 1 : lanes);
    return fmt::format("{}, a {} of {}{} pixels)", opening, noun,
                       has_layers ? base::count_of(memory.pixels[lanes - 1], "layer") + " of " : "",
                       fmt::join(sides, " x "));
}

const Image* image_of(const intercept::KernelArgument& argument) {
    const auto* memory = dynamic_cast<const intercept::Memory*>(argument.object.get());
    return memory != nullptr && memory->is_image() ? &memory->state<Image>(*memory) : nullptr;
}

cl_uint sampler_bits_of(const intercept::KernelArgument& argument) {
    const intercept::Object* sampler = argument.object.get();
    if (sampler == nullptr || sampler->type != intercept::ObjectType::sampler)
        throw instrumented::Uncheckable("one of its samplers is not known to the checker");
    return sampler->state<Sampler>(static_cast<cl_sampler>(sampler->handle)).bits;
}

std::string sampler_name(cl_uint bits) {
    constexpr std::array modes{"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"};
    const std::size_t mode =
        std::min<std::size_t>((bits & __CLARION_SAMPLER_ADDRESSING) / 2, modes.size() - 1);
    return fmt::format("CLK_NORMALIZED_COORDS_{} | CLK_ADDRESS_{} | CLK_FILTER_{}",
                       (bits & __CLARION_SAMPLER_NORMALIZED) != 0 ? "TRUE" : "FALSE", modes[mode],
                       (bits & __CLARION_SAMPLER_LINEAR) != 0 ? "LINEAR" : "NEAREST");
}

}  // namespace clarion::checks::images
