#pragma once

#include <clarion/context.hpp>
#include <clarion/image.hpp>
#include <clarion/kernel_shape.hpp>

#include <cstdint>

namespace clarion {

enum class Alpha {
    independent,  ///< Every channel is averaged alone.
    weighted,     ///< The last of 2 or 4 channels is alpha; colours are sum(colour * alpha) / sum(alpha).
};

enum class Rounding {
    nearest,  ///< Halves go up.
    down,     ///< The classic truncating division.
};

inline constexpr int max_blur_radius = 1'000'000;

struct BlurOptions {
    int radius = 1;  ///< The window is 2 * radius + 1 pixels square.
    Alpha alpha = Alpha::independent;
    Rounding rounding = Rounding::nearest;
    KernelShape kernel_shape = KernelShape::automatic;
};

/// The mean filter: exact, rounded once, the same on every device. Past its edges the image is mirrored
/// (cb|abcd) as often as the window needs. It has 1 to 4 channels; `output` has the same shape and may be
/// `input`. A call with the shape and options of an earlier one builds and allocates nothing.
void blur(const Context& context, ImageView<const std::uint8_t> input, ImageView<std::uint8_t> output,
          const BlurOptions& options = {});

/// The same on the device, without waiting.
Event blur(const Context& context, const DeviceImage<std::uint8_t>& input,
           const DeviceImage<std::uint8_t>& output, const BlurOptions& options = {});

namespace reference {

/// The same result in plain C++, to validate against.
Image<std::uint8_t> blur(ImageView<const std::uint8_t> input, const BlurOptions& options = {});

}  // namespace reference

}  // namespace clarion
