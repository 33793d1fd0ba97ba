#include "ops/map/source.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>
#include <clarion/type_name.hpp>

#include "kernels/map.hpp"
#include "ops/map/arithmetic.hpp"
#include "ops/map/launch.hpp"
#include "ops/map/self_test.hpp"

namespace clarion::detail {

namespace {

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

}  // namespace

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

}  // namespace clarion::detail
