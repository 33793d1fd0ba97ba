// Slides a window of rows down an image that is never held whole.

#include <fmt/core.h>

#include <clarion/blur_strips.hpp>
#include <clarion/error.hpp>

#include <algorithm>
#include <array>

#include "ops/blur/checks.hpp"
#include "ops/blur/host_rows.hpp"
#include "ops/blur/host_views.hpp"
#include "ops/common/parallel.hpp"
#include "ops/common/progress_meter.hpp"

namespace clarion {

namespace {

constexpr std::size_t channels_at_once = 4;
constexpr std::size_t max_strip_channels = 65'535;  // As in TIFF.

/// Refuses before a row is read.
template <class T>
void check_transfer(const StripTransfer<T>& image, const BlurOptions& options, const DeviceGroup& group) {
    const auto [width, height, channels] = image.shape;
    const ImageShape on_device{width, height, std::min(channels, channels_at_once)};
    detail::check_blur(dtype_of<T>, on_device, options);
    if (!image.read || !image.take) throw ArgumentError("blur_in_strips(): give both `read` and `take`");
    if (channels > max_strip_channels) {
        throw ArgumentError(fmt::format("blur_in_strips(): {} channels are over the limit of {}", channels,
                                        max_strip_channels));
    }
    std::size_t allocation = 0;
    for (const Context& context : group.contexts())
        allocation = std::max(allocation, context.device().max_allocation);
    const std::size_t rows = std::min<std::size_t>(height, 2 * detail::radius_y(options) + 1);
    if (const std::size_t bytes = rows * on_device.row_length() * sizeof(T); bytes > allocation) {
        throw ArgumentError(
            fmt::format("blur_in_strips(): a window's {} rows take {} bytes, but the largest allocation is "
                        "{}; use a smaller radius or another device",
                        rows, bytes, allocation));
    }
}

template <class T>
std::size_t rows_per_strip(const StripTransfer<T>& image, const BlurOptions& options) {
    const std::size_t height = image.shape.height;
    const std::size_t halo = 2 * static_cast<std::size_t>(detail::radius_y(options));
    const std::size_t wanted = std::min(height, image.strip_bytes / (image.shape.row_length() * sizeof(T)));
    // A strip lower than its halo would spend most of its time on that.
    const std::size_t rows = std::max({wanted, halo, std::size_t{1}});
    return rows + halo >= height ? height : rows;
}

/// Room for rows and their mask. It is not cleared, so a header's claim costs no memory until its rows come.
template <class T>
class RowStore {
public:
    RowStore(const ImageShape& image, std::size_t rows, bool masked = false)
        : shape_{image.width, rows, image.channels},
          samples_(shape_.size()),
          mask_(masked ? shape_.size() : 0) {}

    [[nodiscard]] ImageView<T> rows(std::size_t top, std::size_t count) const {
        return {part_of(samples_.all(), top, count),
                {shape_.width, count, shape_.channels},
                0,
                part_of(mask_.all(), top, count)};
    }

    void read(std::size_t top, std::size_t count, const StripTransfer<T>& image,
              std::size_t top_in_image) const {
        const ImageView<T> room = rows(top, count);
        image.read(top_in_image, {room.samples, room.shape});
        if (image.read_mask) image.read_mask(top_in_image, {part_of(mask_.all(), top, count), room.shape});
    }

    /// `from` may be later rows of this store.
    void copy(std::size_t top, const ImageView<T>& from) const {
        std::ranges::copy(from.samples, part_of(samples_.all(), top, 0).data());
        std::ranges::copy(from.mask, part_of(mask_.all(), top, 0).data());
    }

private:
    template <class U>
    [[nodiscard]] std::span<U> part_of(std::span<U> all, std::size_t top, std::size_t count) const {
        return all.empty() ? all
                           : std::span(all.data() + top * shape_.row_length(), count * shape_.row_length());
    }

    ImageShape shape_;
    detail::UnfilledArray<T> samples_;
    detail::UnfilledArray<std::uint8_t> mask_;
};

/// Holds one strip's source rows, and keeps for the next those that it needs too.
template <class T>
class SourceWindow {
public:
    SourceWindow(const StripTransfer<T>& image, std::size_t strip_rows, const BlurOptions& options)
        : image_(image),
          wrapped_(options.border == Border::wrap && strip_rows < height() ? detail::radius_y(options) : 0),
          window_(image.shape,
                  std::min<std::size_t>(height(), strip_rows + 2 * std::size_t(detail::radius_y(options))),
                  image.read_mask != nullptr),
          head_(image.shape, wrapped_, image.read_mask != nullptr) {}

    /// `top` is the strip's first row.
    ImageView<const T> slide_to(std::size_t top, const detail::SourceRows& source) {
        const std::size_t first = wrapped_ + top - source.top;
        if (first != first_) window_.copy(0, window_.rows(first - first_, end_ - first));
        first_ = first;
        while (end_ < first + source.count) end_ += append(first + source.count - end_);
        if (top == 0) head_.copy(0, window_.rows(wrapped_, wrapped_));
        return window_.rows(0, source.count);
    }

private:
    [[nodiscard]] std::size_t height() const { return image_.shape.height; }

    /// Adds at most `wanted` rows, and says how many.
    std::size_t append(std::size_t wanted) {
        if (end_ < wrapped_) {
            window_.read(end_ - first_, wrapped_, image_, height() - wrapped_);
            return wrapped_;
        }
        const std::size_t row = end_ - wrapped_;
        if (row >= height()) {
            window_.copy(end_ - first_, head_.rows(row - height(), wanted));
            return wanted;
        }
        const std::size_t count = std::min(wanted, height() - row);
        window_.read(end_ - first_, count, image_, row);
        return count;
    }

    const StripTransfer<T>& image_;
    std::size_t wrapped_;  // Rows from the other end that stand above the image, and below it.
    RowStore<T> window_;
    RowStore<T> head_;
    std::size_t first_ = 0;  // These two count from the first of the rows above.
    std::size_t end_ = 0;
};

/// Four channels of a wider image, alpha among them if it weights. The last four repeat one where too few are
/// left, so one kernel serves all.
struct ChannelGroup {
    std::size_t channels;
    std::array<std::size_t, channels_at_once> members;

    /// Where the group's sample `i` is in packed rows of the image.
    [[nodiscard]] std::size_t in_image(std::size_t i) const {
        return i / channels_at_once * channels + members[i % channels_at_once];
    }

    template <class T>
    void gather(const ImageView<const T>& rows, Image<T>& group) const {
        group.shape = {rows.shape.width, rows.shape.height, channels_at_once};
        group.samples.resize(group.shape.size());
        group.mask.resize(rows.mask.empty() ? 0 : group.shape.size());
        for (std::size_t i = 0; i < group.samples.size(); ++i) group.samples[i] = rows.samples[in_image(i)];
        for (std::size_t i = 0; i < group.mask.size(); ++i) group.mask[i] = rows.mask[in_image(i)];
    }
};

std::vector<ChannelGroup> channel_groups(std::size_t channels, const BlurOptions& options) {
    const std::size_t alphas = options.alpha == Alpha::weighted ? 1 : 0;
    std::vector<ChannelGroup> groups;
    for (std::size_t first = 0; first + alphas < channels; first += channels_at_once - alphas) {
        auto& members = groups.emplace_back(ChannelGroup{channels, {}}).members;
        for (std::size_t i = 0; i < members.size(); ++i)
            members[i] = std::min(first + i, channels - 1 - alphas);
        if (alphas != 0) members.back() = channels - 1;
    }
    return groups;
}

template <class T>
void blur_channel_groups(const DeviceGroup& devices, const ImageView<const T>& input,
                         const ImageView<T>& output, detail::RowPlace place, const BlurOptions& options) {
    Image<T> gathered;
    Image<T> blurred{{input.shape.width, output.shape.height, channels_at_once}};
    for (const ChannelGroup& group : channel_groups(input.shape.channels, options)) {
        group.gather(input, gathered);
        detail::blur_rows(devices, gathered, blurred, place, options);
        for (std::size_t i = 0; i < blurred.samples.size(); ++i)
            output.samples[group.in_image(i)] = blurred.samples[i];
    }
}

template <class T>
void blur_each_strip(const DeviceGroup& group, const StripTransfer<T>& image, const BlurOptions& options,
                     const Progress& progress) {
    check_transfer(image, options, group);
    if (image.shape.size() == 0) return;

    const std::size_t height = image.shape.height;
    const std::size_t strip_rows = rows_per_strip(image, options);
    SourceWindow<T> window(image, strip_rows, options);
    const RowStore<T> results(image.shape, strip_rows);
    detail::ProgressMeter meter(progress, static_cast<double>(height));
    for (std::size_t top = 0; top < height; top += strip_rows) {
        const ImageView<T> result = results.rows(0, std::min(strip_rows, height - top));
        const detail::SourceRows rows = detail::source_rows(height, top, result.shape.height, options);
        const ImageView<const T> source = window.slide_to(top, rows);
        if (image.shape.channels <= channels_at_once) {
            detail::blur_rows(group, source, result, {rows.top, top}, options);
        } else {
            blur_channel_groups(group, source, result, {rows.top, top}, options);
        }
        image.take({top, result, source, rows.top});
        meter.add(static_cast<double>(result.shape.height));
    }
}

template <class T>
Comparison compare_channel_groups(const ImageView<const T>& input, const ImageView<const T>& output,
                                  const BlurOptions& options, std::size_t top) {
    Comparison worst;
    Image<T> source;
    Image<T> result;
    for (const ChannelGroup& group : channel_groups(output.shape.channels, options)) {
        group.gather(input, source);
        group.gather(output, result);
        Comparison comparison = compare_blur(source, result, options, top);
        if (!comparison.passed()) {
            comparison.summary =
                fmt::format("among the channels from {}, {}", group.members.front(), comparison.summary);
            return comparison;
        }
        if (comparison.worst_error >= worst.worst_error) worst = std::move(comparison);
    }
    return worst;
}

}  // namespace

void detail::blur_any_strips(const DeviceGroup& group, DType dtype, const std::any& image,
                             const BlurOptions& options, const Progress& progress) {
    dispatch<BlurSamples>(dtype, [&]<class T>(T /*zero*/) {
        blur_each_strip(group, *std::any_cast<const StripTransfer<T>*>(image), options, progress);
    });
}

Comparison detail::compare_any_strip(InputImage source, InputImage result, const BlurOptions& options,
                                     std::size_t top) {
    if (result.shape.channels <= channels_at_once) return compare_blur(source, result, options, top);
    return dispatch<BlurSamples>(source.dtype, [&]<class T>(T /*zero*/) {
        return compare_channel_groups(typed_view<T>(source), typed_view<T>(result), options, top);
    });
}

}  // namespace clarion
