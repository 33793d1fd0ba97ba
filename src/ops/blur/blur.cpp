#include <fmt/core.h>

#include <clarion/blur.hpp>
#include <clarion/error.hpp>

#include <algorithm>

#include "ops/blur/checks.hpp"
#include "ops/blur/group_rows.hpp"
#include "ops/blur/launch.hpp"

namespace clarion {

namespace {

template <class T>
void blur_from_host(const DeviceGroup& group, const ImageView<const T>& input, const ImageView<T>& output,
                    const BlurOptions& options) {
    detail::check_views(input, output, options);
    if (input.shape.size() != 0) detail::blur_rows(group, input, output, {}, options);
}

template <class T>
detail::BlurRows checked_rows(std::string_view role, const DeviceImage<T>& image) {
    const std::size_t available = image.samples.size() - std::min(image.first, image.samples.size());
    detail::check_rows(role, image.shape, image.row_stride(), available);
    if (image.shape.height > 1 && image.row_stride() > detail::max_stride_bytes / sizeof(T)) {
        throw ArgumentError(
            fmt::format("blur(): on a device, rows lie less than 4 GiB apart, but the {}'s stride is {}",
                        role, image.stride));
    }
    detail::check_mask_size(image.mask.size(), image.samples.size());
    return {image.samples.template as<std::uint8_t>(), image.first, image.row_stride(), image.mask};
}

template <class T>
Event blur_on_device(const Context& context, const DeviceImage<T>& input, const DeviceImage<T>& output,
                     const BlurOptions& options) {
    const ImageShape& shape = input.shape;
    detail::check_blur(detail::scalar_of<T>(), shape, options);
    detail::check_same_shape(shape, output.shape);
    detail::BlurRows source = checked_rows("input", input);
    const detail::BlurRows target = checked_rows("output", output);
    if (shape.size() == 0) return {};
    if (source.mask.handle() == target.bytes.handle())
        throw ArgumentError("blur(): the output is the input's mask");

    auto& workspace = context.workspace<detail::BlurWorkspace>();
    const std::scoped_lock lock(workspace.mutex);
    Event copied;
    if (source.bytes.handle() == target.bytes.handle()) {
        source.bytes = detail::scratch<std::uint8_t>(context, workspace.input, target.bytes.size());
        copied = target.bytes.copy_to(source.bytes);
    }
    const detail::BlurJob job =
        detail::make_job(detail::scalar_of<T>(), shape, shape.height, {}, options, !input.mask.empty());
    return copied.through(detail::launch_blur({context, workspace, job, source, target},
                                              resolve(options.kernel_shape, context.device())));
}

}  // namespace

#define CLARION_DEFINE(T)                                                                         \
    void blur(const DeviceGroup& group, ImageView<const T> input, ImageView<T> output,            \
              const BlurOptions& options) {                                                       \
        blur_from_host(group, input, output, options);                                            \
    }                                                                                             \
    Event blur(const Context& context, const DeviceImage<T>& input, const DeviceImage<T>& output, \
               const BlurOptions& options) {                                                      \
        return blur_on_device(context, input, output, options);                                   \
    }
CLARION_FOR_EACH_BLUR_SAMPLE(CLARION_DEFINE)
#undef CLARION_DEFINE

}  // namespace clarion
