#include "io/image/conversions.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clarion::io {

namespace {

/// Rotates to the left the bands from alpha's place in the file on.
void rotate_from_alpha(std::byte* row, const ImageFacts& page, std::size_t sample_bytes, std::size_t steps) {
    if (*page.alpha_band + 1 == page.shape.channels) return;
    const std::size_t pixel_bytes = page.shape.channels * sample_bytes;
    for (std::byte* pixel = row; pixel != row + page.shape.width * pixel_bytes; pixel += pixel_bytes) {
        std::byte* first = pixel + *page.alpha_band * sample_bytes;
        std::rotate(first, first + steps * sample_bytes, pixel + pixel_bytes);
    }
}

template <class T>
constexpr double full_value = std::is_integral_v<T> ? std::numeric_limits<T>::max() : 1;

/// Replaces each colour sample by `change(colour, opacity)`.
template <class T, class Change>
void change_colours(std::byte* row, const ImageFacts& page, const Change& change) {
    T* const samples = reinterpret_cast<T*>(row);
    for (T* pixel = samples; pixel != samples + page.shape.row_length(); pixel += page.shape.channels) {
        const double opacity = page.alpha_band ? pixel[*page.alpha_band] / full_value<T> : 1;
        for (T& colour : std::span(pixel, page.colour_bands())) {
            const double value = change(colour, opacity);
            colour =
                static_cast<T>(std::is_integral_v<T> ? std::min(std::round(value), full_value<T>) : value);
        }
    }
}

template <class T>
void convert_row(std::byte* row, const ImageFacts& page, bool premultiplied) {
    if (page.is_premultiplied && !premultiplied) {
        change_colours<T>(row, page,
                          [](double colour, double opacity) { return opacity == 0 ? 0 : colour / opacity; });
    }
    if (page.white_is_zero)
        change_colours<T>(row, page,
                          [](double colour, double /*opacity*/) { return full_value<T> - colour; });
    if (page.alpha_band && !page.is_premultiplied && premultiplied)
        change_colours<T>(row, page, [](double colour, double opacity) { return colour * opacity; });
}

}  // namespace

void move_alpha_last(std::byte* row, const ImageFacts& page, std::size_t sample_bytes) {
    if (page.alpha_band) rotate_from_alpha(row, page, sample_bytes, 1);
}

void prepare_for_file(std::byte* row, const ImageFacts& page, ImageFormat format) {
    if (page.alpha_band)
        rotate_from_alpha(row, page, page.depth.size, page.shape.channels - *page.alpha_band - 1);
    if (format == ImageFormat::tiff) return;
    dispatch<ImageSamples>(
        page.depth, [&]<class T>(T /*sample*/) { convert_row<T>(row, page, format == ImageFormat::exr); });
}

}  // namespace clarion::io
