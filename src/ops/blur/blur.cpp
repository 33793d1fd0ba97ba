#include <fmt/core.h>

#include <clarion/blur.hpp>
#include <clarion/error.hpp>

#include <algorithm>

#include "ops/blur/checks.hpp"
#include "ops/blur/host_rows.hpp"
#include "ops/blur/launch.hpp"

namespace clarion {

namespace {

void check_device_image(std::string_view role, const AnyDeviceImage& image) {
    const std::size_t available = image.samples.size() - std::min(image.first, image.samples.size());
    detail::check_rows(role, image.shape, image.stride, available);
    if (image.shape.height > 1 && image.stride > detail::max_stride_bytes / image.samples.dtype().size) {
        throw ArgumentError(
            fmt::format("blur(): on a device, rows lie less than 4 GiB apart, but the {}'s stride is {}",
                        role, image.stride));
    }
    detail::check_mask_size(image.mask.size(), image.samples.size());
}

}  // namespace

void blur(const DeviceGroup& group, InputImage input, OutputImage output, const BlurOptions& options) {
    detail::check_views(input, output, options);
    if (input.shape.size() != 0) detail::blur_rows(group, input, output, {}, options);
}

Event blur(const Context& context, const AnyDeviceImage& input, const AnyDeviceImage& output,
           const BlurOptions& options) {
    const DType type = input.samples.dtype();
    const ImageShape& shape = input.shape;
    detail::check_blur(type, shape, options);
    detail::check_same_type(type, output.samples.dtype());
    detail::check_same_shape(shape, output.shape);
    check_device_image("input", input);
    check_device_image("output", output);
    if (shape.size() == 0) return {};
    const Buffer<std::byte>& target = output.samples.bytes();
    if (input.mask.overlaps(target)) throw ArgumentError("blur(): the output is the input's mask");

    const auto turn = detail::take_turn(context);
    AnyDeviceImage source = input;
    Event copied;
    if (const Buffer<std::byte>& samples = input.samples.bytes(); samples.overlaps(target)) {
        source.samples = {context.scratch<std::byte>("input", samples.size()), type, input.samples.shape()};
        copied = context.copy(samples, source.samples.bytes());
    }
    const detail::BlurJob job = detail::make_job(type, shape, shape.height, {}, options, !input.mask.empty());
    return copied.through(
        detail::launch_blur({context, job, source, output}, resolve(options.kernel_shape, context.device())));
}

}  // namespace clarion
