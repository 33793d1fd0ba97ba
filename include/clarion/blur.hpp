#pragma once

#include <clarion/device_group.hpp>
#include <clarion/image.hpp>
#include <clarion/kernel_shape.hpp>
#include <clarion/validate.hpp>

#include <any>
#include <cstdint>
#include <optional>

namespace clarion {

/// How blur() treats an alpha channel.
enum class Alpha {
    independent,  ///< Every channel is averaged alone.
    weighted,     ///< The last of 2 or 4 channels is alpha; colours are sum(colour * alpha) / sum(alpha).
};

/// How integer results are rounded.
enum class Rounding {
    nearest,  ///< Halves go up.
    down,     ///< The classic truncating division.
};

/// What lies past the edges of abcd, as far out as the window reaches.
enum class Border {
    mirror,     ///< cb|abcd|cb
    reflect,    ///< ba|abcd|dc
    replicate,  ///< aa|abcd|dd
    wrap,       ///< cd|abcd|ab
    zero,       ///< 00|abcd|00
    shrink,     ///< Nothing: the mean is of the pixels inside.
};

/// The largest radius that blur() accepts.
inline constexpr int max_blur_radius = 1'000'000;

/// The options of blur().
struct BlurOptions {
    int radius = 1;  ///< The window is 2 * radius + 1 pixels square.
    Alpha alpha = Alpha::independent;
    Rounding rounding = Rounding::nearest;
    KernelShape kernel_shape = KernelShape::automatic;
    Border border = Border::mirror;
    std::optional<int> radius_x{};   ///< Takes the place of `radius` along rows.
    std::optional<int> radius_y{};   ///< Takes the place of `radius` along columns.
    std::optional<double> nodata{};  ///< Samples of this value are missing. NaN stands for any NaN.
};

/// The sample types that blur() accepts, for dispatch().
using BlurSamples = TypeList<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                             std::uint32_t, float, double>;

/// The mean filter. Integers are exact, rounded once, and the same on every device. Floats lie within 1e-6
/// of their window's largest magnitude, and a NaN or an infinity touches only the windows that hold it.
/// A sample that is missing, by `nodata` or by the input's mask, keeps its value and counts in no mean.
///
/// The image has 1 to 4 channels; `output` has the same shape and type, and may be `input`. A host image that
/// is too large for the device goes through in strips. A call with the shape and options of an earlier one
/// builds and allocates nothing. `group` may be one Context; several devices share the rows.
void blur(const DeviceGroup& group, InputImage input, OutputImage output, const BlurOptions& options = {});

/// The same for DeviceImages. It does not wait, once its program has passed its self-test.
Event blur(const Context& context, const AnyDeviceImage& input, const AnyDeviceImage& output,
           const BlurOptions& options = {});

/// Compares `result` with what blur() promises for `input`. It may be some of the rows only, from `top` on.
[[nodiscard]] Comparison compare_blur(InputImage input, InputImage result, const BlurOptions& options,
                                      std::size_t top = 0);

namespace detail {

/// An Image of the input's type.
std::any reference_blur(InputImage input, const BlurOptions& options);

template <class T>
struct ReferenceBlur {
    Image<T> operator()(ImageView<const T> input, const BlurOptions& options = {}) const {
        return std::any_cast<Image<T>>(reference_blur(input, options));
    }
};

/// An overload for each type, since a template could not tell its result from `{samples, shape}`.
template <class... T>
struct ReferenceBlur<TypeList<T...>> : ReferenceBlur<T>... {
    using ReferenceBlur<T>::operator()...;
};

}  // namespace detail

namespace reference {

/// `reference::blur(input, options)` gives blur()'s result in plain C++, to validate against, as an Image
/// with the input's mask. Floats are summed in a wider type.
inline constexpr detail::ReferenceBlur<BlurSamples> blur{};

}  // namespace reference

}  // namespace clarion
