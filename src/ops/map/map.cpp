#include <fmt/core.h>

#include <clarion/error.hpp>
#include <clarion/map.hpp>

#include <algorithm>

#include "kernels/map.hpp"
#include "ops/map/lengths.hpp"
#include "ops/map/self_test.hpp"
#include "ops/rounding.hpp"

namespace clarion::detail {

namespace {

constexpr std::string_view input_names = "xyzw";

std::size_t length(const Argument& buffer) {
    return buffer.memory->size() / buffer.type.size;
}

/// The expression stands alone on its line, so a build error quotes just what the user wrote.
std::string map_source(std::string_view expression, Type result, std::span<const Argument> inputs) {
    std::string values;
    std::string parameters;
    std::string at_index;
    for (std::size_t n = 0; n < inputs.size(); ++n) {
        const std::string type = kernel_type_name(inputs[n].type);
        const bool is_array = inputs[n].kind == Argument::Kind::buffer;
        values += fmt::format(", {} {}", type, input_names[n]);
        parameters += fmt::format(", {} {}", is_array ? "global const " + type + "*" : type, input_names[n]);
        at_index += fmt::format(", {}{}", input_names[n], is_array ? "[i]" : "");
    }
    return fmt::format(
        "{0} evaluate(long i{1}) {{ return (\n{2}\n); }}\n"
        "#define RESULT {0}\n#define INPUT_PARAMETERS {3}\n#define INPUTS_AT(i) {4}\n{5}{6}",
        kernel_type_name(result), values, expression, parameters, at_index, stand_in_source(inputs),
        kernels::map);
}

}  // namespace

void check_map_length(std::string_view expression, std::size_t input, std::size_t length,
                      std::size_t wanted) {
    if (length == wanted) return;
    throw ArgumentError(fmt::format("map(\"{}\"): input {} has {} elements, but the result has {}",
                                    expression, input_names[input], length, wanted));
}

Event launch_map(const Context& context, std::string_view expression, const Argument& output,
                 std::span<const Argument> inputs, std::uint64_t origin) {
    const std::uint64_t count = length(output);
    for (std::size_t n = 0; n < inputs.size(); ++n) {
        if (inputs[n].kind == Argument::Kind::buffer)
            check_map_length(expression, n, length(inputs[n]), count);
    }

    const Device& device = context.device();
    const bool on_cpu = device.type == DeviceType::cpu;
    const std::size_t per_item =
        on_cpu ? 1 : std::max<std::size_t>(1, 16 / std::max<std::size_t>(2, output.type.size));
    const std::string source = map_source(expression, output.type, inputs);
    const SizedKernel map =
        build_within_group_limit(device, "map", on_cpu ? 4096 : 256, [&](std::size_t size) {
            return context.build(source,
                                 fmt::format("-DGROUP_SIZE={} -DELEMENTS_PER_ITEM={}", size, per_item));
        });
    const Range range = Range{divide_up(count, per_item)}.rounded_up_to(map.group_size);
    if (count != 0) self_test_map(context, map, per_item, range, output.type, inputs);

    std::vector<Argument> arguments{output, argument(count), argument(origin)};
    arguments.insert(arguments.end(), inputs.begin(), inputs.end());
    return Access::launch(map.kernel, range, arguments);
}

}  // namespace clarion::detail
