#pragma once

#include <clarion/texture.hpp>

#include "runtime/memory/access_log.hpp"
#include "runtime/queue.hpp"

namespace clarion::detail {

class TextureState {
public:
    /// Null for one that was never made.
    static TextureState* of(const Texture& texture) noexcept { return texture.state_.get(); }

    /// Throws an ArgumentError that names `call` unless it was made, and holds just these elements.
    static TextureState& holding(std::string_view call, const Texture& texture, DType dtype,
                                 std::size_t bytes);

    /// Every command counts as touching all of it.
    [[nodiscard]] Use use(bool writes) { return {&log, 0, 1, writes}; }

    /// As OpenCL's transfers take it.
    [[nodiscard]] Range::Sizes region() const;

    /// Whether the device lets one kernel both read and write this format.
    [[nodiscard]] bool suits_read_write();

    std::shared_ptr<Queue> queue;
    cl::Memory image;
    TextureShape shape;
    PixelFormat format;
    Access access = Access::read_write;
    AccessLog log;

private:
    std::once_flag asked_;
    bool is_suited_ = false;
};

inline constexpr Range::Sizes image_origin{};

/// "an image2d_t of 640x480 (CL_RGBA of CL_FLOAT)".
std::string describe_texture(const TextureShape& shape, const PixelFormat& format);

}  // namespace clarion::detail
