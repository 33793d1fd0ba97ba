// Gets a host image's rows to where the kernels can reach them, and back.

#include "ops/blur/host_rows.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>
#include <clarion/pipeline.hpp>

#include <algorithm>
#include <optional>

#include "ops/blur/host_views.hpp"
#include "ops/blur/launch.hpp"
#include "ops/common/job_key.hpp"

namespace clarion::detail {

namespace {

/// The kernels need an output and scratch memory too, and others may be using the device.
std::size_t roomy_rows(const Device& device, std::size_t row_bytes) {
    return std::min(device.max_allocation, device.global_memory / 4) / 2 / row_bytes;
}

/// How many rows of output to make at a time, so that their source rows fit in one buffer.
std::size_t strip_height(const Device& device, std::size_t row_bytes, std::size_t height, std::size_t rows,
                         const BlurOptions& options) {
    const std::size_t roomy = roomy_rows(device, row_bytes);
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

/// The height of the strips for a Pipeline; nothing if there is no use or no room for one.
std::optional<std::size_t> pipelined_height(const Context& context, std::size_t row_bytes, std::size_t height,
                                            std::size_t rows, const BlurOptions& options) {
    if (!context.stages()) return std::nullopt;
    // Each strip uploads its halo again.
    const std::size_t halo = 2 * static_cast<std::size_t>(radius_y(options));
    const std::size_t strips = std::clamp<std::size_t>(rows / std::max<std::size_t>(1, 2 * halo), 1,
                                                       Pipeline::pieces_for(context, rows * row_bytes));
    const std::size_t each = divide_up(rows, strips);
    const std::size_t held = std::min(height, each + halo) * std::min(strips, Pipeline::depth);
    return held <= roomy_rows(context.device(), row_bytes) ? std::optional(each) : std::nullopt;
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
          first_rows_(input) {
        const std::size_t row_bytes = byte_view(input).shape.row_length();
        const std::size_t rows = output.shape.height;
        const auto pipelined = pipelined_height(context, row_bytes, input.shape.height, rows, options);
        is_pipelined_ = pipelined.has_value();
        height_ = pipelined ? *pipelined
                            : strip_height(context.device(), row_bytes, input.shape.height, rows, options);
        if (height_ < rows && overlap(input, output)) keep_what_is_overwritten();
    }

    void run() {
        const auto turn = take_turn(context_);
        if (is_pipelined_) {
            run_pipelined();
        } else {
            run_one_by_one();
        }
    }

private:
    /// The rows that a strip depends on.
    struct Source {
        InputImage part;
        InputImage rest;  // From the image's top, where they wrap round.

        [[nodiscard]] ImageShape shape() const {
            return {part.shape.width, part.shape.height + rest.shape.height, part.shape.channels};
        }
    };

    void run_pipelined() {
        const bool masked = !input_.mask.empty();
        Pipeline pipeline(context_, divide_up(output_.shape.height, height_));
        const auto add_input = [&](auto view_of) {
            pipeline.add_input<std::byte>(
                [this, view_of](std::size_t strip) {
                    const Source source = source_at(strip * height_);
                    return view_of(source.part).shape.size() + view_of(source.rest).shape.size();
                },
                [this, view_of](std::size_t strip, std::size_t first, std::span<std::byte> to) {
                    const Source source = source_at(strip * height_);
                    gather_joined(view_of(source.part), view_of(source.rest), first, to);
                });
        };
        add_input(byte_view<const std::byte>);
        if (masked) add_input(mask_view);
        pipeline.add_output<std::byte>(
            [this](std::size_t strip) { return byte_view(strip_at(strip * height_)).shape.size(); },
            [this](std::size_t strip, std::size_t first, std::span<const std::byte> from) {
                scatter(from, rows_of(byte_view(strip_at(strip * height_))), first);
            },
            rows_of(byte_view(output_)).if_packed(output_.shape.height));
        pipeline.run([&](std::size_t strip, Pipeline::Buffers buffers) {
            const std::size_t top = strip * height_;
            const auto mask = masked ? buffers[1].as<std::uint8_t>() : Buffer<std::uint8_t>();
            launch(top, on_device(buffers.front(), source_at(top).shape(), 0, mask), buffers.back(), 0);
        });
    }

    void run_one_by_one() {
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
            launch(top, *source, target, direct ? strip.stride : 0);
            source.reset();  // The next is staged in the same scratch memory.
            if (!last) source = stage(top + height_);
            if (direct) {
                target.sync_to_host();
            } else {
                target.read_rows(bytes.samples, bytes.shape.row_length(), bytes.shape.height, bytes.stride);
            }
        }
    }

    void launch(std::size_t top, const AnyDeviceImage& source, const Buffer<std::byte>& target,
                std::size_t stride) const {
        const ImageShape shape = strip_at(top).shape;
        const BlurJob job =
            make_job(input_.dtype, source.shape, shape.height, {source_of(top).top, place_.origin + top},
                     options_, !input_.mask.empty());
        launch_blur({context_, job, source, on_device(target, shape, stride)}, shape_);
    }

    [[nodiscard]] OutputImage strip_at(std::size_t top) const {
        return output_.rows(top, std::min(height_, output_.shape.height - top));
    }

    [[nodiscard]] SourceRows source_of(std::size_t top) const {
        return source_rows(input_.shape.height, place_.top + top, strip_at(top).shape.height, options_);
    }

    [[nodiscard]] Source source_at(std::size_t top) const {
        const SourceRows rows = source_of(top);
        const InputImage part =
            input_.rows(rows.first, std::min(rows.count, input_.shape.height - rows.first));
        const std::size_t wrapped = rows.count - part.shape.height;
        // The first strip wraps round to the last rows and on through its own, none yet overwritten.
        return {part, (wrapped <= first_rows_.shape.height ? first_rows_ : input_).rows(0, wrapped)};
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
        const auto keep = [&](const InputImage& rows) { first_rows_ = kept_.emplace(context_, rows).view; };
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
        const Source source = source_at(top);
        const auto& [part, rest] = source;
        const ImageShape shape = source.shape();
        const bool masked = !part.mask.empty();
        if (rest.shape.height == 0 && can_borrow(byte_view(part)) && !overlap(input_, output_)) {
            return on_device(context_.borrow(extent(byte_view(part))), shape, part.stride,
                             masked ? context_.borrow(extent(mask_view(part))) : Buffer<std::uint8_t>{});
        }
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
    bool is_pipelined_;
    std::size_t height_;
    std::optional<ImageCopy> kept_;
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
    std::optional<ImageCopy> copy;
    if (overlap(input, output)) input = copy.emplace(first, input).view;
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
