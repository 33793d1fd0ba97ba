#include <fmt/core.h>

#include <clarion/map.hpp>

#include <algorithm>

#include "kernels/map.hpp"
#include "ops/common/job_key.hpp"
#include "ops/common/rounding.hpp"
#include "ops/expression/source.hpp"
#include "ops/map/launch.hpp"
#include "ops/map/self_test.hpp"

namespace clarion::detail {

namespace {

std::size_t elements_per_item(const Device& device, DType result) {
    if (device.type == DeviceType::cpu) return 1;
    return std::max<std::size_t>(1, 16 / std::max<std::size_t>(2, result.size));
}

SizedKernel map_kernel(const Context& context, const TypedExpression& expression, std::size_t per_item) {
    const Device& device = context.device();
    return build_within_group_limit(
        device, "map", device.type == DeviceType::cpu ? 4096 : 256, [&](std::size_t size) {
            const auto text = [&] {
                return KernelText{std::string(kernels::map),
                                  fmt::format("-DGROUP_SIZE={} -DELEMENTS_PER_ITEM={}", size, per_item)};
            };
            return expression_program(context, expression, job_key(size), std::cref(text));
        });
}

/// Replaces each input of which one work-item would write what another reads.
void copy_overwritten(const Context& context, std::span<Argument> inputs, const Argument& output) {
    for (std::size_t n = 0; n < inputs.size(); ++n) {
        const Buffer<std::byte>& bytes = inputs[n].buffer();
        const bool is_in_place =
            bytes.coincides_with(output.buffer()) && length_of(inputs[n]) == length_of(output);
        if (is_in_place || !bytes.overlaps(output.buffer())) continue;
        const auto copy = context.scratch<std::byte>(fmt::format("map input {}", n), bytes.size());
        bytes.on(context).copy_to(copy);
        inputs[n] = {copy, inputs[n].dtype()};
    }
}

}  // namespace

Event launch_map_from(std::uint64_t first, const Context& context, const Argument& output,
                      std::string_view expression, std::span<const Argument> inputs, Timed timed) {
    const ExpressionCall call{"map", expression};
    const DType result = output.kind() == Argument::Kind::buffer ? output.dtype() : DType{};
    call.check_type(result, inputs.size());
    const std::uint64_t count = length_of(output);
    std::vector<Argument> checked = checked_inputs(call, inputs, count, context.device());
    const std::size_t per_item = elements_per_item(context.device(), result);
    const SizedKernel map = map_kernel(context, {call, checked, result, result}, per_item);
    const Range range = Range{divide_up(count, per_item)}.rounded_up_to(map.group_size);
    if (count != 0) self_test_map(context, map, per_item, range, as_stored(result), checked);

    std::vector<Argument> arguments;
    arguments.reserve(3 + 2 * checked.size());
    arguments.emplace_back(output.buffer(), as_stored(result));
    arguments.emplace_back(count);
    arguments.emplace_back(first);
    copy_overwritten(context, checked, output);
    append_inputs(arguments, checked, output.buffer(), context.device());
    return map.kernel.launch(range, arguments, timed);
}

}  // namespace clarion::detail

clarion::Event clarion::launch_map(const Context& context, const Argument& output,
                                   std::string_view expression, std::span<const Argument> inputs,
                                   Timed timed) {
    return detail::launch_map_from(0, context, output, expression, inputs, timed);
}
