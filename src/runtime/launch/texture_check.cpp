#include <fmt/core.h>

#include "runtime/launch/kernel_state.hpp"
#include "runtime/memory/texture_state.hpp"

namespace clarion::detail {

bool names_image_type(const Parameter& parameter) {
    const std::string& name = parameter.type_name;
    return name.ends_with("_t") &&
           (name.starts_with("image1d_") || name.starts_with("image2d_") || name.starts_with("image3d_"));
}

void KernelState::check_texture(std::size_t index, std::span<const Argument> arguments) const {
    const Parameter& parameter = signature.parameters[index];
    TextureState* texture = TextureState::of(arguments[index].texture());
    if (texture == nullptr)
        refuse_argument(index, "got a Texture that was never made; use Context::texture()");
    if (!texture->queue->shares_memory_with(*queue)) {
        refuse_argument(
            index, fmt::format("got a texture of another Context, on {}", texture->queue->device().label()),
            CL_INVALID_CONTEXT);
    }
    if (names_image_type(parameter) && parameter.type_name != texture->shape.kernel_type())
        refuse_argument(index, "got " + describe_texture(texture->shape, texture->format));
    if (!parameter.access) return;
    if (texture->access != Access::read_write && texture->access != parameter.access) {
        refuse(
            signature, index,
            fmt::format("got a texture that was made {}; make it without that", to_string(texture->access)));
    }
    if (parameter.access == Access::read_write && !texture->suits_read_write()) {
        refuse_argument(index, fmt::format("{} cannot both read and write {} in one kernel; use two textures",
                                           queue->device().label(), to_string(texture->format)));
    }
    for (std::size_t other = 0; other < index; ++other) {
        const Parameter& earlier = signature.parameters[other];
        if (TextureState::of(arguments[other].texture()) != texture ||
            (earlier.access == parameter.access && parameter.access != Access::read_write))
            continue;
        refuse(
            signature, index,
            fmt::format("got the same texture as '{}', which is {}; what a kernel reads of an image that it "
                        "writes is undefined, so use two textures",
                        earlier.name, earlier.declared_type()));
    }
}

void KernelState::check_sampler(std::size_t index, const Sampler& sampler) const {
    using enum Sampler::Addressing;
    if (!sampler.normalised_coordinates &&
        (sampler.addressing == repeat || sampler.addressing == mirrored_repeat))
        refuse_argument(index,
                        "got a sampler that repeats without normalised coordinates, which is undefined");
}

}  // namespace clarion::detail
