#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace clarion::io {

using Colour = std::uint32_t;  ///< 0xRRGGBB

inline constexpr Colour paper = 0xffffff;
inline constexpr Colour ink = 0x202020;
inline constexpr Colour blank = 0xe4e4e4;

/// From dark at 0 to light at 1, through every 17th colour of viridis, by Nathaniel J. Smith, Stéfan van der
/// Walt and Eric Firing (CC0).
inline Colour viridis(double share) {
    static constexpr std::array<Colour, 16> anchors{
        0x440154, 0x481a6c, 0x472f7d, 0x414487, 0x39568c, 0x31688e, 0x2a788e, 0x23888e,
        0x1f988b, 0x22a884, 0x35b779, 0x54c568, 0x7ad151, 0xa5db36, 0xd2e21b, 0xfde725};
    const double place = std::clamp(share, 0.0, 1.0) * (anchors.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), anchors.size() - 2);
    Colour colour = 0;
    for (const int shift : {0, 8, 16}) {
        const double level = std::lerp(anchors[below] >> shift & 255, anchors[below + 1] >> shift & 255,
                                       place - static_cast<double>(below));
        colour |= static_cast<Colour>(std::lround(level)) << shift;
    }
    return colour;
}

}  // namespace clarion::io
