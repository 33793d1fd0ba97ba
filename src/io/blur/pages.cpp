#include "io/blur/pages.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clarion::io {

namespace {

template <class T>
auto raw_rows(const ImageView<T>& view) {
    using Byte = std::conditional_t<std::is_const_v<T>, const std::byte, std::byte>;
    return RawRows<Byte>{reinterpret_cast<Byte*>(view.samples.data()), view.shape.height,
                         view.row_stride() * sizeof(T)};
}

/// Gives the worst error.
template <class T>
double validate_strip(const BlurStrip<T>& strip, const BlurOptions& filter, std::size_t page) {
    Comparison comparison = compare_blur(strip, filter);
    if (comparison.passed()) return comparison.worst_error;
    comparison.summary =
        fmt::format("in the strip from row {}{}, {}", strip.top,
                    page == 0 ? "" : fmt::format(" of page {}", page + 1), comparison.summary);
    throw ValidationError(std::move(comparison));
}

/// Gives the worst error that the validation found.
template <class T>
double blur_page(const PixelJob& job, std::size_t page) {
    const ImageFacts& facts = job.input.pages()[page];
    const BlurOptions& filter = job.filters[page];
    double worst_error = 0;
    StripTransfer<T> image{
        .shape = facts.shape,
        .read = [&](std::size_t top, ImageView<T> rows) { job.input.read(page, top, raw_rows(rows)); },
        .take =
            [&](const BlurStrip<T>& strip) {
                if (job.validates) worst_error = std::max(worst_error, validate_strip(strip, filter, page));
                job.output.write(raw_rows(strip.result));
            }};
    if (facts.mask != Mask::none) {
        image.read_mask = [&](std::size_t top, ImageView<std::uint8_t> rows) {
            job.input.read_mask(page, top, raw_rows(rows));
        };
    }
    blur_in_strips(job.devices, image, filter, [&](double share) {
        if (job.progress)
            job.progress((static_cast<double>(page) + share) / static_cast<double>(job.filters.size()));
    });
    return worst_error;
}

}  // namespace

std::optional<std::string> blur_pixels(const PixelJob& job) {
    double worst_error = 0;
    std::size_t count = 0;
    for (std::size_t page = 0; page < job.filters.size(); ++page) {
        const ImageFacts& facts = job.input.pages()[page];
        dispatch<ImageSamples>(facts.depth, [&]<class T>(T /*sample*/) {
            worst_error = std::max(worst_error, blur_page<T>(job, page));
        });
        count += facts.shape.size();
    }
    if (!job.validates) return std::nullopt;
    return fmt::format("all {} values match; worst error {:.3g}", count, worst_error);
}

}  // namespace clarion::io
