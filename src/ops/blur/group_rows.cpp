#include "ops/blur/group_rows.hpp"

#include <optional>

#include "ops/common/input_copy.hpp"
#include "ops/common/job_key.hpp"

namespace clarion::detail {

template <class T>
void blur_rows(const DeviceGroup& group, ImageView<const T> input, ImageView<T> output, RowPlace place,
               const BlurOptions& options) {
    const Context& first = group.contexts().front();
    if (group.contexts().size() == 1) {
        blur_rows(first, input, output, place, options);
        return;
    }

    const ImageShape shape = input.shape;
    std::optional<InputCopy> copy;
    std::vector<std::uint8_t> mask;
    if (overlap(input, output)) {
        copy.emplace(first, shape.size() * sizeof(T));
        if (!input.mask.empty()) mask = copy_of(mask_view(input)).samples;
        input = {copy->fill(input.samples.data(), shape.row_length(), shape.height, input.row_stride()),
                 shape, 0, mask};
    }
    const auto blur_part = [&](const Context& context, const Part& part) {
        blur_rows(context, input, output.rows(part.first, part.count),
                  {place.top + part.first, place.origin + part.first}, options);
    };
    group.share(output.shape.height, blur_part,
                {.key = job_key(size_class(shape.width), shape.channels, size_class(radius_x(options)),
                                size_class(radius_y(options)), options.alpha, options.kernel_shape,
                                options.nodata || !input.mask.empty()),
                 .overhead = std::min(2 * static_cast<std::size_t>(radius_y(options)), shape.height),
                 .work_waits = true});
}

#define CLARION_INSTANTIATE(T)                                                              \
    template void blur_rows(const DeviceGroup&, ImageView<const T>, ImageView<T>, RowPlace, \
                            const BlurOptions&);
CLARION_FOR_EACH_BLUR_SAMPLE(CLARION_INSTANTIATE)
#undef CLARION_INSTANTIATE

}  // namespace clarion::detail
