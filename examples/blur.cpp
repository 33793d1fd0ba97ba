#include <clarion/clarion.hpp>

#include <algorithm>
#include <array>
#include <numeric>

int main() {
    const clarion::Context context;
    clarion::Image<std::uint8_t> frame{{.width = 640, .height = 480, .channels = 3}};
    clarion::Image<std::uint8_t> blurred{frame.shape};
    const clarion::BlurOptions options{.radius = 1, .rounding = clarion::Rounding::down};

    // Only the first frame builds a kernel and allocates.
    for (std::uint8_t number = 0; number < 25; ++number) {
        std::iota(frame.samples.begin(), frame.samples.end(), number);
        clarion::blur(context, frame, blurred, options);
        clarion::validate(blurred.samples, clarion::reference::blur(frame, options).samples);
    }

    clarion::Image<std::int16_t> heights{{.width = 4, .height = 1}, {100, -9999, 100, 120}};
    clarion::blur(context, heights, heights, {.border = clarion::Border::shrink, .nodata = -9999});
    clarion::validate(heights.samples, std::array{100, -9999, 110, 110});

    std::size_t rows_written = 0;
    const clarion::StripTransfer<std::uint8_t> scan{
        .shape = {3000, 2000, 3},
        .read = [](std::size_t /*top*/, auto rows) { std::ranges::fill(rows.samples, 7); },  // A decoder.
        .take = [&](const auto& strip) { rows_written += strip.result.shape.height; }};      // An encoder.
    clarion::blur_in_strips(context, scan, {.radius = 5});
    return rows_written == scan.shape.height ? 0 : 1;
}
