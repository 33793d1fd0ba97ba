#pragma once

#include <clarion/blur.hpp>
#include <clarion/device_group.hpp>
#include <clarion/progress.hpp>

#include <any>
#include <functional>

namespace clarion {

/// Rows of a blur's result. The views last until the call that they are handed to returns.
template <class T>
struct BlurStrip {
    std::size_t top = 0;  ///< The first row's place in the whole image.
    ImageView<const T> result;

    /// The rows of the input that they depend on, with their mask. Blurred as an image of their own, these
    /// give `result` from row `top_in_source` on, which is what compare_blur() asks for.
    ImageView<const T> source;
    std::size_t top_in_source = 0;
};

/// An image that comes and goes a few rows at a time. Both functions run on the caller's thread; to stop,
/// throw.
template <class T>
struct StripTransfer {
    ImageShape shape;

    /// Fills `rows` with the input from row `top` on. It is asked for each row once, from the top down; for
    /// Border::wrap it may be asked for the last rows before that, too.
    std::function<void(std::size_t top, ImageView<T> rows)> read;

    /// Gets the result from the top down.
    std::function<void(const BlurStrip<T>&)> take;

    /// The size of a strip of the result, unless the window's rows take more.
    std::size_t strip_bytes = std::size_t{8} << 20U;

    /// If given, it follows each call of `read`, and fills the same rows of the mask: not 0 where a sample is
    /// missing.
    std::function<void(std::size_t top, ImageView<std::uint8_t> rows)> read_mask{};
};

namespace detail {
/// `image` holds a pointer to a const StripTransfer of this type.
void blur_any_strips(const DeviceGroup& group, DType dtype, const std::any& image, const BlurOptions& options,
                     const Progress& progress);
Comparison compare_any_strip(InputImage source, InputImage result, const BlurOptions& options,
                             std::size_t top);
}  // namespace detail

/// blur() for an image too large to hold, with the same result. It holds a few strips at a time, whatever
/// the image's height. There may be more than 4 channels; with Alpha::weighted the last weights all others.
/// `group` may be one Context; several devices share each strip.
template <class T>
void blur_in_strips(const DeviceGroup& group, const StripTransfer<T>& image, const BlurOptions& options = {},
                    const Progress& progress = {}) {
    static_assert(BlurSamples::contains(dtype_of<T>),
                  "blur() takes integers of up to 32 bits, float and double");
    detail::blur_any_strips(group, dtype_of<T>, &image, options, progress);
}

/// compare_blur() for a strip, which may have any number of channels.
template <class T>
[[nodiscard]] Comparison compare_blur(const BlurStrip<T>& strip, const BlurOptions& options) {
    return detail::compare_any_strip(strip.source, strip.result, options, strip.top_in_source);
}

}  // namespace clarion
