// Gets a host image's rows to where the kernels can reach them, and back.

#include "ops/blur/host_rows.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>

#include <algorithm>
#include <optional>

#include "ops/blur/host_views.hpp"
#include "ops/blur/launch.hpp"
#include "ops/common/input_copy.hpp"
#include "ops/common/job_key.hpp"

namespace clarion::detail {

namespace {

/// How many rows of output to make at a time, so that their source rows fit in one buffer.
std::size_t strip_height(const Device& device, std::size_t row_bytes, std::size_t height, std::size_t rows,
                         const BlurOptions& options) {
    // The kernels need an output and scratch memory too, and others may be using the device.
    const std::size_t roomy = std::min(device.max_allocation, device.global_memory / 4) / 2 / row_bytes;
    const std::size_t most = device.max_allocation / row_bytes;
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

/// One call's strips, from the top down.
class Strips {
public:
    Strips(const Context& context, InputImage input, OutputImage output, RowPlace place,
           const BlurOptions& options)
        : context_(context),
          input_(input),
          output_(output),
          place_(place),
          options_(options),
          shape_(resolve(options.kernel_shape, context.device())),
          height_(strip_height(context.device(), byte_view(input).shape.row_length(), input.shape.height,
                               output.shape.height, options)),
          first_rows_(input) {
        if (height_ < output.shape.height && overlap(input, output)) keep_what_is_overwritten();
    }

    void run() {
        const auto turn = take_turn(context_);
        std::optional<AnyDeviceImage> source = stage(0);
        for (std::size_t top = 0; top < output_.shape.height; top += height_) {
            const OutputImage strip = strip_at(top);
            const ImageView<std::byte> bytes = byte_view(strip);
            const bool last = top + height_ >= output_.shape.height;
            // In place, the next strip's source must be staged before this one's result overwrites it.
            const bool direct = can_borrow(bytes) && (last || !overlap(input_, output_));
            const Buffer<std::byte> target = direct
                                                 ? context_.borrow(extent(bytes))
                                                 : context_.scratch<std::byte>("output", bytes.shape.size());
            const BlurJob job =
                make_job(input_.dtype, source->shape, strip.shape.height,
                         {source_of(top).top, place_.origin + top}, options_, !input_.mask.empty());
            launch_blur({context_, job, *source, on_device(target, strip.shape, direct ? strip.stride : 0)},
                        shape_);
            source.reset();  // The next is staged in the same scratch memory.
            if (!last) source = stage(top + height_);
            if (direct) {
                target.sync_to_host();
            } else {
                target.read_rows(bytes.samples, bytes.shape.row_length(), bytes.shape.height, bytes.stride);
            }
        }
    }

private:
    [[nodiscard]] OutputImage strip_at(std::size_t top) const {
        return output_.rows(top, std::min(height_, output_.shape.height - top));
    }

    [[nodiscard]] SourceRows source_of(std::size_t top) const {
        return source_rows(input_.shape.height, place_.top + top, strip_at(top).shape.height, options_);
    }

    [[nodiscard]] AnyDeviceImage on_device(const Buffer<std::byte>& bytes, const ImageShape& shape,
                                           std::size_t stride, Buffer<std::uint8_t> mask = {}) const {
        return {shape, {bytes, input_.dtype, {bytes.size() / input_.dtype.size}}, stride, 0, std::move(mask)};
    }

    /// Only a CPU device is sure to use borrowed memory where it lies, whatever its alignment.
    [[nodiscard]] bool can_borrow(const ImageView<const std::byte>& view) const {
        const Device& device = context_.device();
        return device.type == DeviceType::cpu && shape_ == KernelShape::cpu &&
               extent(view).size() <= device.max_allocation && view.stride <= max_stride_bytes;
    }

    /// Staging one strip ahead is enough in place, unless a window reaches further back than that.
    void keep_what_is_overwritten() {
        const auto keep = [&](const InputImage& rows) {
            kept_ = packed(byte_view(rows));
            kept_mask_ = packed(mask_view(rows));
            first_rows_ = {rows.dtype, kept_, rows.shape, 0, kept_mask_};
        };
        const auto radius = static_cast<std::size_t>(radius_y(options_));
        const bool in_place = input_.bytes.data() == output_.bytes.data() && input_.shape == output_.shape &&
                              input_.stride == output_.stride;
        if (!in_place || radius > height_) {
            keep(input_);
            input_ = first_rows_;
        } else if (options_.border == Border::wrap) {
            keep(input_.rows(0, radius));
        }
    }

    AnyDeviceImage stage(std::size_t top) {
        const SourceRows rows = source_of(top);
        const ImageShape shape{input_.shape.width, rows.count, input_.shape.channels};
        const InputImage part =
            input_.rows(rows.first, std::min(rows.count, input_.shape.height - rows.first));
        const std::size_t wrapped = rows.count - part.shape.height;
        const bool masked = !part.mask.empty();
        if (wrapped == 0 && can_borrow(byte_view(part)) && !overlap(input_, output_)) {
            return on_device(context_.borrow(extent(byte_view(part))), shape, part.stride,
                             masked ? context_.borrow(extent(mask_view(part))) : Buffer<std::uint8_t>{});
        }

        // The first strip wraps round to the last rows and on through its own, none yet overwritten.
        const InputImage rest = (wrapped <= first_rows_.shape.height ? first_rows_ : input_).rows(0, wrapped);
        return on_device(upload("input", byte_view(part), byte_view(rest)), shape, 0,
                         masked ? upload("mask", mask_view(part), mask_view(rest)) : Buffer<std::uint8_t>{});
    }

    template <class T>
    Buffer<T> upload(std::string_view name, const ImageView<const T>& part, const ImageView<const T>& rest) {
        Buffer<T> staged = context_.scratch<T>(name, part.shape.size() + rest.shape.size());
        staged.write_rows(part.samples, part.shape.row_length(), part.shape.height, part.stride);
        staged.write(packed(rest), part.shape.size());
        return staged;
    }

    const Context& context_;
    InputImage input_;
    OutputImage output_;
    RowPlace place_;
    const BlurOptions& options_;
    KernelShape shape_;
    std::size_t height_;
    std::vector<std::byte> kept_;
    std::vector<std::uint8_t> kept_mask_;
    InputImage first_rows_;  // As they were before any was overwritten.
};

}  // namespace

void blur_rows(const DeviceGroup& group, InputImage input, OutputImage output, RowPlace place,
               const BlurOptions& options) {
    const Context& first = group.contexts().front();
    if (group.contexts().size() == 1) {
        Strips(first, input, output, place, options).run();
        return;
    }

    const ImageShape shape = input.shape;
    std::shared_ptr<const std::byte> copy;
    std::vector<std::uint8_t> mask;
    if (overlap(input, output)) {
        const ImageView<const std::byte> bytes = byte_view(input);
        copy = copy_input(first, bytes.samples.data(), bytes.shape.row_length(), shape.height, bytes.stride);
        mask = packed(mask_view(input));
        input = {input.dtype, {copy.get(), bytes.shape.size()}, shape, 0, mask};
    }
    const auto blur_part = [&](const Context& context, const Part& part) {
        Strips(context, input, output.rows(part.first, part.count),
               {place.top + part.first, place.origin + part.first}, options)
            .run();
    };
    group.share(output.shape.height, blur_part,
                {.key = job_key(input.dtype.scalar, size_class(shape.width), shape.channels,
                                size_class(radius_x(options)), size_class(radius_y(options)), options.alpha,
                                options.kernel_shape, options.nodata || !input.mask.empty()),
                 .overhead = std::min(2 * static_cast<std::size_t>(radius_y(options)), shape.height),
                 .work_waits = true});
}

}  // namespace clarion::detail
