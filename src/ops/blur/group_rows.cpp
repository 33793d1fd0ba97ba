#include "ops/blur/host_rows.hpp"
#include "ops/blur/host_views.hpp"
#include "ops/common/input_copy.hpp"
#include "ops/common/job_key.hpp"

namespace clarion::detail {

void blur_rows(const DeviceGroup& group, InputImage input, OutputImage output, RowPlace place,
               const BlurOptions& options) {
    const Context& first = group.contexts().front();
    if (group.contexts().size() == 1) {
        blur_rows(first, input, output, place, options);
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
        blur_rows(context, input, output.rows(part.first, part.count),
                  {place.top + part.first, place.origin + part.first}, options);
    };
    group.share(output.shape.height, blur_part,
                {.key = job_key(input.dtype.scalar, size_class(shape.width), shape.channels,
                                size_class(radius_x(options)), size_class(radius_y(options)), options.alpha,
                                options.kernel_shape, options.nodata || !input.mask.empty()),
                 .overhead = std::min(2 * static_cast<std::size_t>(radius_y(options)), shape.height),
                 .work_waits = true});
}

}  // namespace clarion::detail
