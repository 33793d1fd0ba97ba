// What a result's type must be, where the caller has named none.

#include <fmt/core.h>

#include <clarion/map.hpp>

#include <cstring>
#include <limits>
#include <utility>

#include "ops/expression/arithmetic.hpp"
#include "ops/expression/inputs.hpp"

namespace clarion::detail {

namespace {

/// A number that is on the device is not known, so any of its type must fit.
bool integer_fits(const HostInput& number, Scalar scalar) {
    return dispatch(number.type, [&]<class Given>(Given value) {
        if (number.data != nullptr) std::memcpy(&value, number.data, sizeof(value));
        return dispatch(DType::of(scalar), [&]<class T>(T /*zero*/) {
            if constexpr (std::is_integral_v<Given> && std::is_integral_v<T>) {
                using Limits = std::numeric_limits<Given>;
                return number.data != nullptr
                           ? std::in_range<T>(value)
                           : std::in_range<T>(Limits::min()) && std::in_range<T>(Limits::max());
            } else {
                return true;
            }
        });
    });
}

}  // namespace

void check_unnamed_integer_result(std::string_view call, std::string_view expression, DType result,
                                  std::span<const HostInput> inputs) {
    const auto refuse = [&](std::string_view cause, std::string_view wider) {
        ExpressionCall{call, expression}.refuse(fmt::format(
            "{0}, but the arrays make the result {1}; name its type, as in {2}<{3}{4}>() or {2}<{3}{1}>()",
            cause, result.host_name(), call, call == "map" ? "" : "op, ", wider));
    };
    std::vector<DType> types;
    types.reserve(inputs.size());
    for (const HostInput& input : inputs) types.push_back(input.type);
    if (map_is_floating(expression, types)) refuse("the expression is floating", "float");
    // A kernel's char is signed.
    const auto in_kernel = [](Scalar scalar) { return scalar == Scalar::byte ? Scalar::int8 : scalar; };
    for (std::size_t n = 0; n < inputs.size(); ++n) {
        HostInput input = inputs[n];
        input.type.scalar = in_kernel(input.type.scalar);
        if (!input.length && input.type.lanes() == 1 && !integer_fits(input, in_kernel(result.scalar)))
            refuse(fmt::format("the number {} needs a wider type", input_names[n]), "std::int64_t");
    }
}

}  // namespace clarion::detail

bool clarion::map_is_floating(std::string_view expression, std::span<const DType> inputs) {
    std::vector<detail::MapOperand> operands;
    for (const DType type : inputs) operands.push_back({type, true});
    const std::optional<detail::Expression> tree = detail::parse_expression(expression);
    return tree && is_floating(*tree, operands);
}
