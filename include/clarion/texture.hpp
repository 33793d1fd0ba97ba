#pragma once

// OpenCL's images and samplers. `Image` is taken by the pixels that blur() works on.

#include <clarion/buffer.hpp>
#include <clarion/dtype.hpp>
#include <clarion/event.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clarion {

namespace detail {
class TextureState;
}

/// What a kernel may do with an image. Saved binaries store these numbers: append, never renumber.
enum class Access : std::uint8_t { read_write = 0, read_only = 1, write_only = 2 };

/// "read_write", "read_only" or "write_only".
std::string_view to_string(Access access);

/// What a pixel holds. Any of OpenCL's pairs will do, such as `{CL_BGRA, CL_UNORM_INT8}`.
struct PixelFormat {
    cl_channel_order order = CL_RGBA;
    cl_channel_type type = CL_FLOAT;

    /// R, RG or RGBA: `of(dtype_of<float>)`, `of(dtype_of<cl_uchar4>)`. Integers are for read_imagei or
    /// read_imageui. Throws an ArgumentError for a type that no image holds.
    static PixelFormat of(DType pixel);

    /// The same for 8- and 16-bit integers that read_imagef gives as 0 to 1, or as -1 to 1 if signed.
    static PixelFormat normalised(DType pixel);

    /// A pixel on the host: RGBA floats are {float32, 16}, and a packed pixel is one integer. The size is 0
    /// for a format that OpenCL does not define.
    [[nodiscard]] DType pixel() const noexcept;

    bool operator==(const PixelFormat&) const = default;
};

/// Describes a format, such as "CL_RGBA of CL_UNORM_INT8".
std::string to_string(const PixelFormat& format);

/// A Texture's size in pixels: `{width}`, `{width, height}`, `{width, height, depth}`, or
/// `{.width = w, .layers = n}` for an array. A dimension that the image does not have is left at 0.
struct TextureShape {
    std::size_t width = 0;
    std::size_t height = 0;
    std::size_t depth = 0;
    std::size_t layers = 0;

    /// The parameter that takes it, such as "image2d_array_t".
    [[nodiscard]] std::string_view kernel_type() const noexcept;

    /// The number of pixels.
    [[nodiscard]] std::size_t size() const noexcept;

    bool operator==(const TextureShape&) const = default;
};

/// An OpenCL image, made by Context::texture(). Copies share it.
///
/// On the host its pixels are packed, x first and layers last. They may be typed as whole pixels, as channels
/// or as std::byte. Transfers are complete when they return; Context::copy() does not wait.
class Texture {
public:
    Texture() = default;

    /// The size in pixels.
    [[nodiscard]] TextureShape shape() const noexcept;
    /// What each pixel holds.
    [[nodiscard]] PixelFormat format() const noexcept;
    /// What kernels may do with it.
    [[nodiscard]] Access access() const noexcept;
    /// The size of the packed pixels, in bytes.
    [[nodiscard]] std::size_t size_bytes() const noexcept;

    /// Waits for the device, and returns the pixels.
    template <Element T>
    [[nodiscard]] std::vector<T> download() const {
        std::vector<T> values = detail::fresh_vector<T>(size_bytes() / sizeof(T));
        read(values);
        return values;
    }

    /// Copies the pixels into `values`.
    template <HostArray R>
    Event read(R&& values) const {
        return read(dtype_of<std::ranges::range_value_t<R>>, std::as_writable_bytes(std::span(values)));
    }

    /// Overwrites the pixels with `values`.
    template <HostArray R>
    Event write(const R& values) const {
        return write(dtype_of<std::ranges::range_value_t<R>>, std::as_bytes(std::span(values)));
    }

    /// As read(), for bytes that stand for elements of `dtype`.
    Event read(DType dtype, std::span<std::byte> bytes) const;
    /// As write(), for bytes that stand for elements of `dtype`.
    Event write(DType dtype, std::span<const std::byte> bytes) const;

    /// The OpenCL image, valid while a copy of this Texture lives.
    [[nodiscard]] cl_mem handle() const noexcept;

private:
    friend class Context;
    friend class detail::TextureState;

    std::shared_ptr<detail::TextureState> state_;
};

/// The argument for a `sampler_t`: `Sampler{.filter = Sampler::Filter::linear}`. It belongs to no Context.
struct Sampler {
    /// How a value between pixel centres is found.
    enum class Filter : cl_filter_mode { nearest = CL_FILTER_NEAREST, linear = CL_FILTER_LINEAR };

    /// What lies outside the image. `clamp` is zeros; the last two need normalised coordinates.
    enum class Addressing : cl_addressing_mode {
        none = CL_ADDRESS_NONE,
        clamp_to_edge = CL_ADDRESS_CLAMP_TO_EDGE,
        clamp = CL_ADDRESS_CLAMP,
        repeat = CL_ADDRESS_REPEAT,
        mirrored_repeat = CL_ADDRESS_MIRRORED_REPEAT
    };

    Filter filter = Filter::nearest;
    Addressing addressing = Addressing::clamp_to_edge;
    bool normalised_coordinates = false;  ///< From 0 to 1, not in pixels.

    bool operator==(const Sampler&) const = default;
};

}  // namespace clarion
