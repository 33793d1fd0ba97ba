#include "ops/expression/source.hpp"

#include <fmt/format.h>

#include "kernels/halves.hpp"
#include "ops/expression/stand_in.hpp"

namespace clarion::detail {

namespace {

void require_device_has(DType type, std::string_view role, const ExpressionCall& call, const Device& device) {
    if (type.scalar != Scalar::float64 || device.fp64) return;
    call.refuse(fmt::format("{} is of doubles, which {} lacks; make it float32, or choose another device",
                            role, device.label()));
}

/// What cannot be parsed is left for the compiler to explain.
std::string prelude(const TypedExpression& typed, const std::optional<Expression>& tree,
                    const Device& device) {
    const auto& [call, inputs, value, result, integers] = typed;
    require_device_has(value, "the result", call, device);
    std::vector<MapOperand> operands;
    operands.reserve(inputs.size());
    for (const Argument& input : inputs) operands.push_back({as_computed(input.dtype()), is_array(input)});
    // The result has room for -1 + 0u, which C would make 4,294,967,295.
    const bool widens = value == dtype_of<std::int64_t> && mixes_signs(operands);

    std::string values;
    std::string parameters;
    std::string names;
    std::string at_index;
    bool has_halves = value.scalar == Scalar::float16;
    for (std::size_t n = 0; n < inputs.size(); ++n) {
        const char name = input_names[n];
        const DType type = operands[n].type;
        require_device_has(type, fmt::format("input {}", name), call, device);
        const std::string stored = as_stored(inputs[n].dtype()).kernel_name();
        const bool is_buffer = inputs[n].kind() == Argument::Kind::buffer;
        const bool is_half = inputs[n].dtype().scalar == Scalar::float16;
        has_halves |= is_half;
        values +=
            fmt::format(", {} {}", widens && type == dtype_of<cl_uint> ? "long" : type.kernel_name(), name);
        parameters += is_buffer ? fmt::format(", global const {0}* {1}, ulong {1}_start", stored, name)
                                : fmt::format(", {} {}", stored, name);
        names += is_buffer ? fmt::format(", {0}, {0}_start", name) : fmt::format(", {}", name);
        at_index += fmt::format(", {}({})", is_half ? "from_half" : "", element_source(n, inputs[n]));
    }

    const std::string converted =
        tree ? with_conversions(call.expression, *tree, operands, as_computed(value), device.fp64, integers)
             : std::string(call.expression);
    // A half that is not stored as one is rounded here.
    const bool rounds = value.scalar == Scalar::float16 && result != value;
    // The expression stands alone on its line, so that a build error quotes nothing else.
    return fmt::format(
        "{}{} evaluate(long i{}) {{ return {}(\n{}\n){}; }}\n"
        "#define INPUT_PARAMETERS {}\n#define INPUT_NAMES {}\n#define INPUTS_AT(at) {}\n"
        "#define STAND_IN(at) ({})\n#define RESULT {}\n#define AS_RESULT {}\n",
        has_halves ? kernels::halves : "", as_computed(value).kernel_name(), values,
        rounds ? "from_half(to_half(" : "", converted, rounds ? "))" : "", parameters, names, at_index,
        stand_in_source(inputs), as_stored(result).kernel_name(),
        result.scalar == Scalar::float16 ? "to_half" : "");
}

}  // namespace

Program expression_program(const Context& context, const TypedExpression& expression,
                           std::string_view variant, const std::function<KernelText()>& kernel) {
    const ExpressionCall& call = expression.call;
    fmt::memory_buffer key;
    const auto add = [&](auto... small) { (key.push_back(static_cast<char>(small)), ...); };
    key.append(std::string_view("clarion "));
    key.append(call.name);
    add(' ', variant.size(), expression.inputs.size(), expression.integers);
    key.append(variant);
    for (const DType type : {expression.value, expression.result}) add(type.scalar, type.size);
    for (const Argument& input : expression.inputs)
        add(input.kind(), input.is_device_scalar(), input.dtype().scalar, input.dtype().size);
    key.append(call.expression);

    const auto build = [&] {
        const std::optional<Expression> tree = parse_expression(call.expression);
        const KernelText text = kernel();
        Program program =
            context.build(prelude(expression, tree, context.device()) + text.source, text.options);
        if (tree) return program;
        call.refuse(
            "it takes one plain expression, without assignments or statements; write a kernel for more");
    };
    return context.program({key.data(), key.size()}, std::cref(build));
}

}  // namespace clarion::detail
