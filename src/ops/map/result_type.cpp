// What a result's type must be, where the caller has named none.

#include <fmt/core.h>

#include <clarion/detail/untyped.hpp>
#include <clarion/map.hpp>

#include <cstring>
#include <utility>

#include "ops/map/arithmetic.hpp"
#include "ops/map/lengths.hpp"

namespace clarion::detail {

namespace {

bool is_single_integer(Type type) {
    return lanes_of(type) == 1 && type.scalar != Scalar::float32 && type.scalar != Scalar::float64;
}

bool integer_fits(const HostInput& number, Scalar scalar) {
    return with_host_type(number.type.scalar, [&]<class Given>(Given value) {
        std::memcpy(&value, number.data, sizeof(value));
        return with_host_type(scalar, [&]<class T>(T /*zero*/) {
            if constexpr (std::is_integral_v<Given> && std::is_integral_v<T>) {
                return std::in_range<T>(value);
            } else {
                return true;
            }
        });
    });
}

}  // namespace

bool map_is_floating(std::string_view expression, std::span<const Type> inputs) {
    std::vector<MapOperand> operands;
    for (const Type type : inputs) operands.push_back({type, true});
    const std::optional<Expression> tree = parse_expression(expression);
    return tree && is_floating(*tree, operands);
}

void check_unnamed_integer_result(std::string_view expression, Type result,
                                  std::span<const HostInput> inputs) {
    const auto refusal = [&](std::string_view cause, std::string_view wider) {
        return ArgumentError(fmt::format(
            "map(\"{0}\"): {1}, but the arrays make the result {2}; name its type, as in map<{3}>() or "
            "map<{2}>()",
            expression, cause, host_type_name(result), wider));
    };
    std::vector<Type> types;
    for (const HostInput& input : inputs) types.push_back(input.type);
    if (map_is_floating(expression, types)) throw refusal("the expression is floating", "float");
    // A kernel's char is signed.
    const auto in_kernel = [](Scalar scalar) { return scalar == Scalar::byte ? Scalar::int8 : scalar; };
    for (std::size_t n = 0; n < inputs.size(); ++n) {
        HostInput input = inputs[n];
        input.type.scalar = in_kernel(input.type.scalar);
        if (!input.length && is_single_integer(input.type) && !integer_fits(input, in_kernel(result.scalar)))
            throw refusal(fmt::format("the number {} needs a wider type", map_input_names[n]),
                          "std::int64_t");
    }
}

}  // namespace clarion::detail
