// Gets a host image's rows to where the kernels can reach them, and back.

#include "ops/blur/host_rows.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>

#include <algorithm>

#include "ops/blur/launch.hpp"

namespace clarion::detail {

namespace {

/// How many rows of output to make at a time, so that their source rows fit in one buffer.
std::size_t strip_height(const Device& device, std::size_t row_bytes, std::size_t height, std::size_t rows,
                         const BlurOptions& options) {
    // The kernels need an output and scratch memory too, and others may be using the device.
    const std::size_t roomy = std::min(device.max_allocation, device.global_memory / 4) / 2 / row_bytes;
    const std::size_t most = (device.max_allocation - sizeof(std::uint64_t)) / row_bytes;
    const std::size_t halo = 2 * static_cast<std::size_t>(radius_y(options));
    if (std::min(height, rows + halo) <= roomy) return rows;
    if (2 * halo < roomy) return roomy - halo;
    if (height <= most) return rows;
    if (halo < most) return most - halo;
    throw ArgumentError(fmt::format(
        "blur(): a window's {} rows take {} bytes, but the largest allocation on {} is {}; use a smaller "
        "radius or another device",
        std::min(height, halo + 1), std::min(height, halo + 1) * row_bytes, device.label(),
        device.max_allocation));
}

/// One call's way through its strips.
template <class T>
class Strips {
public:
    Strips(const Context& context, ImageView<const T> input, ImageView<T> output, RowPlace place,
           const BlurOptions& options)
        : context_(context),
          input_(input),
          output_(output),
          place_(place),
          options_(options),
          shape_(resolve(options.kernel_shape, context.device())),
          height_(strip_height(context.device(), input.shape.row_length() * sizeof(T), input.shape.height,
                               output.shape.height, options)),
          first_rows_(input) {
        if (height_ < output.shape.height && overlap(input, output)) keep_what_is_overwritten();
    }

    void run() {
        const std::scoped_lock lock(workspace_.mutex);
        BlurRows source = stage(0);
        for (std::size_t top = 0; top < output_.shape.height; top += height_) {
            const ImageView<T> strip = strip_at(top);
            const bool last = top + height_ >= output_.shape.height;
            // In place, the next strip's source must be staged before this one's result overwrites it.
            const bool direct = can_borrow(strip) && (last || !overlap(input_, output_));
            const Buffer<T> target = direct ? context_.borrow(extent(strip))
                                            : scratch<T>(context_, workspace_.output, strip.shape.size());
            const SourceRows rows = source_of(top);
            const BlurJob job =
                make_job(scalar_of<T>(), {strip.shape.width, rows.count, strip.shape.channels},
                         strip.shape.height, {rows.top, place_.origin + top}, options_, !input_.mask.empty());
            launch_blur({context_, workspace_, job, std::move(source),
                         rows_of(target, direct ? strip.row_stride() : length())},
                        shape_);
            source = last ? BlurRows{} : stage(top + height_);
            if (direct) {
                target.sync_to_host();
            } else {
                target.read_rows(strip.samples, length(), strip.shape.height, strip.row_stride());
            }
        }
    }

private:
    [[nodiscard]] std::size_t length() const { return input_.shape.row_length(); }

    [[nodiscard]] ImageView<T> strip_at(std::size_t top) const {
        return output_.rows(top, std::min(height_, output_.shape.height - top));
    }

    [[nodiscard]] SourceRows source_of(std::size_t top) const {
        return source_rows(input_.shape.height, place_.top + top, strip_at(top).shape.height, options_);
    }

    static BlurRows rows_of(const Buffer<T>& buffer, std::size_t stride, Buffer<std::uint8_t> mask = {}) {
        return {buffer.template as<std::uint8_t>(), 0, stride, std::move(mask)};
    }

    /// Only a CPU device is sure to use borrowed memory where it lies, whatever its alignment.
    [[nodiscard]] bool can_borrow(const ImageView<const T>& view) const {
        const Device& device = context_.device();
        return device.type == DeviceType::cpu && shape_ == KernelShape::cpu &&
               extent(view).size_bytes() <= device.max_allocation &&
               view.row_stride() <= max_stride_bytes / sizeof(T);
    }

    /// Staging one strip ahead is enough in place, unless a window reaches further back than that.
    void keep_what_is_overwritten() {
        const auto radius = static_cast<std::size_t>(radius_y(options_));
        const bool in_place = input_.samples.data() == output_.samples.data() &&
                              input_.shape == output_.shape && input_.row_stride() == output_.row_stride();
        if (!in_place || radius > height_) {
            kept_ = copy_of(input_);
            first_rows_ = input_ = std::as_const(kept_);
        } else if (options_.border == Border::wrap) {
            kept_ = copy_of(input_.rows(0, radius));
            first_rows_ = std::as_const(kept_);
        }
    }

    BlurRows stage(std::size_t top) {
        const SourceRows rows = source_of(top);
        const auto part = input_.rows(rows.first, std::min(rows.count, input_.shape.height - rows.first));
        const std::size_t wrapped = rows.count - part.shape.height;
        const bool masked = !part.mask.empty();
        if (wrapped == 0 && can_borrow(part) && !overlap(input_, output_)) {
            return rows_of(context_.borrow(extent(part)), part.row_stride(),
                           masked ? context_.borrow(extent(mask_view(part))) : Buffer<std::uint8_t>{});
        }

        // The first strip wraps round to the last rows and on through its own, none yet overwritten.
        const auto rest = (wrapped <= first_rows_.shape.height ? first_rows_ : input_).rows(0, wrapped);
        return rows_of(
            upload(workspace_.input, part, rest), length(),
            masked ? upload(workspace_.mask, mask_view(part), mask_view(rest)) : Buffer<std::uint8_t>{});
    }

    template <class U>
    Buffer<U> upload(Buffer<std::uint8_t>& kept, const ImageView<const U>& part,
                     const ImageView<const U>& rest) {
        Buffer<U> staged = scratch<U>(context_, kept, part.shape.size() + rest.shape.size());
        staged.write_rows(part.samples, length(), part.shape.height, part.row_stride());
        if (rest.shape.height != 0) staged.write(copy_of(rest).samples, part.shape.size());
        return staged;
    }

    const Context& context_;
    BlurWorkspace& workspace_ = context_.workspace<BlurWorkspace>();
    ImageView<const T> input_;
    ImageView<T> output_;
    RowPlace place_;
    const BlurOptions& options_;
    KernelShape shape_;
    std::size_t height_;
    Image<T> kept_{};
    ImageView<const T> first_rows_;  // As they were before any was overwritten.
};

}  // namespace

template <class T>
void blur_rows(const Context& context, ImageView<const T> input, ImageView<T> output, RowPlace place,
               const BlurOptions& options) {
    Strips<T>(context, input, output, place, options).run();
}

#define CLARION_INSTANTIATE(T) \
    template void blur_rows(const Context&, ImageView<const T>, ImageView<T>, RowPlace, const BlurOptions&);
CLARION_FOR_EACH_BLUR_SAMPLE(CLARION_INSTANTIATE)
#undef CLARION_INSTANTIATE

}  // namespace clarion::detail
