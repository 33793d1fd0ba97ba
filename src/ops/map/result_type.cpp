// What a result's type must be, where the caller has named none.

#include <fmt/core.h>

#include <clarion/map.hpp>

#include <cstring>
#include <utility>

#include "ops/map/arithmetic.hpp"
#include "ops/map/launch.hpp"

namespace clarion::detail {

namespace {

bool integer_fits(const HostInput& number, Scalar scalar) {
    return dispatch(number.type, [&]<class Given>(Given value) {
        std::memcpy(&value, number.data, sizeof(value));
        return dispatch(DType::of(scalar), [&]<class T>(T /*zero*/) {
            if constexpr (std::is_integral_v<Given> && std::is_integral_v<T>) {
                return std::in_range<T>(value);
            } else {
                return true;
            }
        });
    });
}

}  // namespace

void check_unnamed_integer_result(std::string_view expression, DType result,
                                  std::span<const HostInput> inputs) {
    const auto refusal = [&](std::string_view cause, std::string_view wider) {
        return ArgumentError(fmt::format(
            "map(\"{0}\"): {1}, but the arrays make the result {2}; name its type, as in map<{3}>() or "
            "map<{2}>()",
            expression, cause, result.host_name(), wider));
    };
    std::vector<DType> types;
    for (const HostInput& input : inputs) types.push_back(input.type);
    if (map_is_floating(expression, types)) throw refusal("the expression is floating", "float");
    // A kernel's char is signed.
    const auto in_kernel = [](Scalar scalar) { return scalar == Scalar::byte ? Scalar::int8 : scalar; };
    for (std::size_t n = 0; n < inputs.size(); ++n) {
        HostInput input = inputs[n];
        input.type.scalar = in_kernel(input.type.scalar);
        if (!input.length && input.type.lanes() == 1 && !integer_fits(input, in_kernel(result.scalar)))
            throw refusal(fmt::format("the number {} needs a wider type", map_input_names[n]),
                          "std::int64_t");
    }
}

}  // namespace clarion::detail

bool clarion::map_is_floating(std::string_view expression, std::span<const DType> inputs) {
    std::vector<detail::MapOperand> operands;
    for (const DType type : inputs) operands.push_back({type, true});
    const std::optional<detail::Expression> tree = detail::parse_expression(expression);
    return tree && is_floating(*tree, operands);
}
