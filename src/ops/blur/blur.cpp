// Gets the pixels to where the kernels can reach them, and back.

#include <fmt/core.h>

#include <clarion/blur.hpp>
#include <clarion/error.hpp>

#include "ops/blur/launch.hpp"
#include "ops/blur/plan.hpp"

namespace clarion {

using detail::BlurRows;
using detail::BlurWorkspace;

namespace {

void check_shapes(const ImageShape& input, const ImageShape& output, const BlurOptions& options) {
    detail::check_blur(input, options);
    if (input == output) return;
    throw ArgumentError(fmt::format("blur(): the input is {}x{}x{}, but the output is {}x{}x{}", input.width,
                                    input.height, input.channels, output.width, output.height,
                                    output.channels));
}

/// From the view's first sample to its last.
template <class T>
std::span<T> extent(const ImageView<T>& view) {
    return view.samples.first((view.shape.height - 1) * view.row_stride() + view.shape.row_length());
}

bool overlap(std::span<const std::uint8_t> a, std::span<const std::uint8_t> b) {
    const std::less<> before;
    return before(a.data(), b.data() + b.size()) && before(b.data(), a.data() + a.size());
}

BlurRows packed(const Buffer<std::uint8_t>& samples, const ImageShape& shape) {
    return {samples, shape.row_length()};
}

template <class T>
BlurRows borrowed(const Context& context, const ImageView<T>& view) {
    return {context.borrow(extent(view)), view.row_stride()};
}

}  // namespace

void blur(const Context& context, ImageView<const std::uint8_t> input, ImageView<std::uint8_t> output,
          const BlurOptions& options) {
    check_shapes(input.shape, output.shape, options);
    detail::check_view("input", input);
    detail::check_view("output", output);
    const ImageShape& shape = input.shape;
    if (shape.size() == 0) return;

    auto& workspace = context.workspace<BlurWorkspace>();
    const std::scoped_lock lock(workspace.mutex);
    const auto upload = [&] {
        const auto& samples = workspace.input.at_least(context, shape.size());
        samples.write_rows(input.samples, shape.row_length(), shape.height, input.row_stride());
        return packed(samples, shape);
    };

    // Only a CPU device is sure to use borrowed memory where it lies, whatever its alignment.
    if (context.device().type == DeviceType::cpu && options.kernel_shape != KernelShape::gpu) {
        const BlurRows source = overlap(extent(input), extent(output)) ? upload() : borrowed(context, input);
        const BlurRows target = borrowed(context, output);
        detail::launch_blur(context, workspace, source, target, shape, options);
        target.samples.sync_to_host();
        return;
    }
    const auto& result = workspace.output.at_least(context, shape.size());
    detail::launch_blur(context, workspace, upload(), packed(result, shape), shape, options);
    result.read_rows(output.samples, shape.row_length(), shape.height, output.row_stride());
}

Event blur(const Context& context, const DeviceImage<std::uint8_t>& input,
           const DeviceImage<std::uint8_t>& output, const BlurOptions& options) {
    check_shapes(input.shape, output.shape, options);
    const ImageShape& shape = input.shape;
    for (const auto* image : {&input, &output}) {
        if (image->samples.size() >= shape.size()) continue;
        throw ArgumentError(fmt::format("blur(): the {}'s buffer has {} samples, but {}x{}x{} takes {}",
                                        image == &input ? "input" : "output", image->samples.size(),
                                        shape.width, shape.height, shape.channels, shape.size()));
    }
    if (shape.size() == 0) return {};

    auto& workspace = context.workspace<BlurWorkspace>();
    const std::scoped_lock lock(workspace.mutex);
    Buffer<std::uint8_t> source = input.samples;
    Event copied;
    if (source.handle() == output.samples.handle()) {
        source = workspace.input.at_least(context, source.size());
        copied = input.samples.copy_to(source);
    }
    return copied.through(detail::launch_blur(context, workspace, packed(source, shape),
                                              packed(output.samples, shape), shape, options));
}

}  // namespace clarion
