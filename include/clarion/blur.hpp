#pragma once

#include <clarion/device_group.hpp>
#include <clarion/image.hpp>
#include <clarion/kernel_shape.hpp>
#include <clarion/validate.hpp>

#include <cstdint>
#include <optional>

namespace clarion {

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

inline constexpr int max_blur_radius = 1'000'000;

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

/// The types of sample, for a dispatch().
using BlurSamples = TypeList<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                             std::uint32_t, float, double>;

/// Calls `DO(T)` for each type of sample.
#define CLARION_FOR_EACH_BLUR_SAMPLE(DO) \
    DO(std::int8_t)                      \
    DO(std::uint8_t)                     \
    DO(std::int16_t) DO(std::uint16_t) DO(std::int32_t) DO(std::uint32_t) DO(float) DO(double)

// These are overloads and not templates, so that an Image or a list in braces converts to a view.

/// The mean filter. Integers are exact, rounded once, and the same on every device. Floats lie within 1e-6
/// of their window's largest magnitude, and a NaN or an infinity touches only the windows that hold it.
/// A sample that is missing, by `nodata` or by the input's mask, keeps its value and counts in no mean.
///
/// The image has 1 to 4 channels; `output` has the same shape and may be `input`. A host image that is too
/// large for the device goes through in strips. A call with the shape and options of an earlier one builds
/// and allocates nothing. `group` may be one Context; several devices share the rows.
///
/// The form for DeviceImages does not wait, once its program has passed its self-test.
#define CLARION_DECLARE(T)                                                                        \
    void blur(const DeviceGroup& group, ImageView<const T> input, ImageView<T> output,            \
              const BlurOptions& options = {});                                                   \
    Event blur(const Context& context, const DeviceImage<T>& input, const DeviceImage<T>& output, \
               const BlurOptions& options = {});
CLARION_FOR_EACH_BLUR_SAMPLE(CLARION_DECLARE)
#undef CLARION_DECLARE

namespace reference {

/// The same result in plain C++, to validate against, with the input's mask. Floats are summed in a wider
/// type.
#define CLARION_DECLARE(T) Image<T> blur(ImageView<const T> input, const BlurOptions& options = {});
CLARION_FOR_EACH_BLUR_SAMPLE(CLARION_DECLARE)
#undef CLARION_DECLARE

}  // namespace reference

/// Holds `result` to what blur() promises for `input`. It may be some of the rows only, from `top` on.
#define CLARION_DECLARE(T)                                                                     \
    [[nodiscard]] Comparison compare_blur(ImageView<const T> input, ImageView<const T> result, \
                                          const BlurOptions& options, std::size_t top = 0);
CLARION_FOR_EACH_BLUR_SAMPLE(CLARION_DECLARE)
#undef CLARION_DECLARE

}  // namespace clarion
