#include <CL/cl_half.h>
#include <fmt/core.h>

#include <clarion/detail/untyped.hpp>

#include <cmath>
#include <cstring>
#include <utility>

namespace clarion::detail {

namespace {

/// Nothing for a number that T cannot hold.
template <class T, class Given>
std::optional<T> narrowed(Given number, Scalar scalar) {
    const auto real = static_cast<double>(number);
    if constexpr (std::is_floating_point_v<T>) {
        if (std::isinf(static_cast<T>(number)) == std::isinf(real)) return static_cast<T>(number);
    } else if (scalar == Scalar::float16) {
        const cl_half bits = cl_half_from_double(real, CL_HALF_RTE);
        if (std::isinf(cl_half_to_float(bits)) == std::isinf(real)) return static_cast<T>(bits);
    } else if constexpr (std::is_integral_v<Given>) {
        if (std::in_range<T>(number)) return static_cast<T>(number);
    }
    return std::nullopt;
}

template <class Make>
Range with_sizes(std::span<const std::int64_t> sizes, const Make& make) {
    if (sizes.size() == 1) return make(sizes[0]);
    if (sizes.size() == 2) return make(sizes[0], sizes[1]);
    if (sizes.size() == 3) return make(sizes[0], sizes[1], sizes[2]);
    throw ArgumentError(fmt::format("a range has 1 to 3 dimensions, but this has {}", sizes.size()));
}

}  // namespace

ValueBytes value_for(const Signature& signature, std::size_t index, std::span<const PlainNumber> numbers) {
    const Parameter& parameter = signature.parameters.at(index);
    const auto refusal = [&](const std::string& got) {
        return ArgumentError(fmt::format("{}(): argument {} '{}' is {}, but got {}", signature.name, index,
                                         parameter.name, declared_type(parameter), got),
                             CL_INVALID_ARG_VALUE);
    };
    const std::size_t lanes = lanes_of(parameter.type);
    // Behind a typedef, a vector of three is known only by its size, which is that of four.
    const bool may_be_three =
        lanes == 4 && (parameter.type_name.ends_with('3') || !builtin_type(parameter.type_name));
    if (parameter.space != Space::value || lanes == 0 ||
        (numbers.size() != 1 && numbers.size() != lanes && (!may_be_three || numbers.size() != 3))) {
        throw refusal(numbers.size() == 1 ? "a number" : fmt::format("{} numbers", numbers.size()));
    }

    ValueBytes value{};
    const Scalar scalar = parameter.type.scalar;
    for (std::size_t lane = 0; lane < (numbers.size() == 1 ? lanes : numbers.size()); ++lane) {
        const auto store = [&](auto number) {
            with_host_type(scalar, [&]<class T>(T /*zero*/) {
                const std::optional<T> held = narrowed<T>(number, scalar);
                if (held)
                    return static_cast<void>(std::memcpy(&value.at(lane * sizeof(T)), &*held, sizeof(T)));
                // An integer of more than 64 bits arrives as a double.
                if (std::is_integral_v<decltype(number)> || scalar >= Scalar::float16 ||
                    std::abs(static_cast<double>(number)) >= 0x1p63)
                    throw refusal(fmt::format("{}, which is outside its range", number));
                throw refusal(fmt::format("the floating-point number {}; pass an integer", number));
            });
        };
        std::visit(store, numbers[lane % numbers.size()]);
    }
    return value;
}

Range range_of(std::span<const std::int64_t> items, std::span<const std::int64_t> group, bool round_up) {
    const Range range = with_sizes(items, [](auto... sizes) { return Range(sizes...); });
    if (group.empty()) return range;
    return with_sizes(group, [&](auto... sizes) {
        return round_up ? range.rounded_up_to(sizes...) : range.in_groups_of(sizes...);
    });
}

}  // namespace clarion::detail
