#include <fmt/format.h>

#include <clarion/error.hpp>
#include <clarion/map.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>

#include "kernels/map.hpp"
#include "ops/common/rounding.hpp"
#include "ops/map/arithmetic.hpp"
#include "ops/map/expression.hpp"
#include "ops/map/launch.hpp"
#include "ops/map/self_test.hpp"

namespace clarion::detail {

namespace {

std::size_t length(const Argument& buffer) {
    return buffer.buffer().size() / buffer.dtype().size;
}

/// A device without doubles takes a single number as a float, as its compiler takes a literal.
Argument as_float(const Argument& number, std::string_view expression) {
    double value = 0;
    std::memcpy(&value, number.value().data(), sizeof(value));
    const auto rounded = static_cast<float>(value);
    if (std::fpclassify(rounded) == std::fpclassify(value)) return rounded;
    throw ArgumentError(fmt::format("map(\"{}\"): {} is beyond a float's range, and the device lacks doubles",
                                    expression, value));
}

/// Kernels take a half as its bits, since few devices can compute with one.
constexpr DType as_stored(DType type) {
    return type.scalar == Scalar::float16 ? DType{Scalar::uint16, type.size} : type;
}

DType as_computed(DType type) {
    return type.scalar == Scalar::float16 ? dtype_of<float> : type;
}

void require_device_has(DType type, std::string_view role, std::string_view expression,
                        const Device& device) {
    if (type.scalar != Scalar::float64 || device.fp64) return;
    throw ArgumentError(fmt::format(
        "map(\"{}\"): {} is of doubles, which {} lacks; make it float32, or choose another device",
        expression, role, device.label()));
}

/// The program that map() runs. Throws an ArgumentError for types that the device lacks.
std::string map_source(std::string_view expression, DType result, std::span<const Argument> inputs,
                       const Device& device) {
    require_device_has(result, "the result", expression, device);
    std::vector<MapOperand> operands;
    for (const Argument& input : inputs)
        operands.push_back({as_computed(input.dtype()), input.kind() == Argument::Kind::buffer});
    // The result has room for -1 + 0u, which C would make 4,294,967,295.
    const bool widens = result == dtype_of<std::int64_t> && mixes_signs(operands);

    std::string values;
    std::string parameters;
    std::string at_index;
    bool has_halves = result.scalar == Scalar::float16;
    for (std::size_t n = 0; n < inputs.size(); ++n) {
        const char name = map_input_names[n];
        const auto [type, is_array] = operands[n];
        require_device_has(type, fmt::format("input {}", name), expression, device);
        const std::string stored = as_stored(inputs[n].dtype()).kernel_name();
        const bool is_half = inputs[n].dtype().scalar == Scalar::float16;
        has_halves |= is_half;
        values +=
            fmt::format(", {} {}", widens && type == dtype_of<cl_uint> ? "long" : type.kernel_name(), name);
        parameters += fmt::format(", {} {}", is_array ? "global const " + stored + "*" : stored, name);
        at_index += fmt::format(", {}({}{})", is_half ? "from_half" : "", name, is_array ? "[i]" : "");
    }

    // What cannot be parsed is left for the compiler to explain.
    const std::optional<Expression> tree = parse_expression(expression);
    const std::string converted =
        tree ? with_conversions(expression, *tree, operands, as_computed(result), device.fp64)
             : std::string(expression);
    // The expression stands alone on its line, so that a build error quotes nothing else.
    return fmt::format(
        "{} evaluate(long i{}) {{ return (\n{}\n); }}\n"
        "#define RESULT {}\n#define AS_RESULT {}\n#define HAS_HALVES {:d}\n"
        "#define INPUT_PARAMETERS {}\n#define INPUTS_AT(i) {}\n{}{}",
        as_computed(result).kernel_name(), values, converted, as_stored(result).kernel_name(),
        result.scalar == Scalar::float16 ? "to_half" : "", has_halves, parameters, at_index,
        stand_in_source(inputs), kernels::map);
}

std::size_t elements_per_item(const Device& device, DType result) {
    if (device.type == DeviceType::cpu) return 1;
    return std::max<std::size_t>(1, 16 / std::max<std::size_t>(2, result.size));
}

Program build_map(const Context& context, std::string_view expression, DType result,
                  std::span<const Argument> inputs, std::size_t group_size) {
    Program program = context.build(map_source(expression, result, inputs, context.device()),
                                    fmt::format("-DGROUP_SIZE={} -DELEMENTS_PER_ITEM={}", group_size,
                                                elements_per_item(context.device(), result)));
    if (parse_expression(expression)) return program;
    throw ArgumentError(
        fmt::format("map(\"{}\"): it takes one plain expression, without assignments or statements; write a "
                    "kernel for more",
                    expression));
}

SizedKernel map_kernel(const Context& context, std::string_view expression, DType result,
                       std::span<const Argument> inputs) {
    const Device& device = context.device();
    return build_within_group_limit(
        device, "map", device.type == DeviceType::cpu ? 4096 : 256, [&](std::size_t size) {
            fmt::memory_buffer key;
            const auto add = [&](auto... small) { (key.push_back(static_cast<char>(small)), ...); };
            key.append(std::string_view("clarion map "));
            add(size >> 8U, size, inputs.size(), result.scalar, result.size);
            for (const Argument& input : inputs) add(input.kind(), input.dtype().scalar, input.dtype().size);
            key.append(expression);
            const auto make = [&] { return build_map(context, expression, result, inputs, size); };
            return context.program({key.data(), key.size()}, std::cref(make));
        });
}

}  // namespace

void check_map_length(std::string_view expression, std::size_t input, std::size_t length,
                      std::size_t wanted) {
    if (length == wanted) return;
    throw ArgumentError(fmt::format("map(\"{}\"): input {} has {} elements, but the result has {}",
                                    expression, map_input_names[input], length, wanted));
}

void check_map_type(std::string_view expression, DType type, std::size_t input_count) {
    if (type.lanes() != 0 && input_count <= map_input_names.size()) return;
    throw ArgumentError(fmt::format(
        "map(\"{}\"): it takes up to four inputs, and only arrays of numbers and numbers", expression));
}

Event launch_map_from(std::uint64_t first, const Context& context, const Argument& output,
                      std::string_view expression, std::span<const Argument> inputs) {
    check_map_type(expression, output.kind() == Argument::Kind::buffer ? output.dtype() : DType{},
                   inputs.size());
    const std::uint64_t count = length(output);
    std::vector<Argument> arguments;
    arguments.reserve(3 + inputs.size());
    arguments.push_back(output);
    arguments.emplace_back(count);
    arguments.emplace_back(first);
    for (std::size_t n = 0; n < inputs.size(); ++n) {
        const Argument& input = inputs[n];
        check_map_type(expression, input.kind() != Argument::Kind::local ? input.dtype() : DType{}, n);
        const bool is_array = input.kind() == Argument::Kind::buffer;
        if (is_array) check_map_length(expression, n, length(input), count);
        const bool narrows = !is_array && input.dtype() == dtype_of<double> && !context.device().fp64;
        arguments.push_back(narrows ? as_float(input, expression) : input);
    }
    const std::span passed = std::span(arguments).last(inputs.size());
    const SizedKernel map = map_kernel(context, expression, output.dtype(), passed);
    for (Argument& each : arguments) {
        if (each.dtype().scalar != Scalar::float16) continue;
        const DType bits = as_stored(each.dtype());
        each = each.kind() == Argument::Kind::buffer ? Argument(each.buffer(), bits)
                                                     : Argument::value(bits, each.value().data());
    }

    const std::size_t per_item = elements_per_item(context.device(), output.dtype());
    const Range range = Range{divide_up(count, per_item)}.rounded_up_to(map.group_size);
    if (count != 0) self_test_map(context, map, per_item, range, arguments[0].dtype(), passed);
    return map.kernel.launch(range, arguments);
}

}  // namespace clarion::detail

clarion::Event clarion::launch_map(const Context& context, const Argument& output,
                                   std::string_view expression, std::span<const Argument> inputs) {
    return detail::launch_map_from(0, context, output, expression, inputs);
}
