#include <CL/cl_half.h>
#include <fmt/core.h>

#include <clarion/argument.hpp>

#include <array>
#include <cmath>
#include <cstring>
#include <utility>

namespace clarion {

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

}  // namespace

std::string Parameter::declared_type() const {
    const std::string pointer = (is_const ? "const " : "") + type_name;
    switch (space) {
        case Space::global: return "global " + pointer;
        case Space::local: return "local " + pointer;
        case Space::constant: return "constant " + type_name;
        case Space::image: return access ? fmt::format("{} {}", to_string(*access), type_name) : type_name;
        case Space::unknown: return "?";
        default: return type_name;
    }
}

std::optional<Sampler> Argument::sampler() const noexcept {
    if (kind_ != Kind::sampler) return std::nullopt;
    Sampler held;
    std::memcpy(&held, value_.data(), sizeof held);
    return held;
}

Argument Argument::local(DType dtype, std::size_t count) {
    if (dtype.size == 0) throw ArgumentError("local memory cannot be of a type without a size");
    Argument argument(Kind::local, dtype, "", 0);
    argument.local_count_ = count;
    return argument;
}

Argument Argument::from_numbers(std::string_view call, std::size_t index, const Parameter& parameter,
                                std::span<const PlainNumber> numbers) {
    const auto refusal = [&](const std::string& got) {
        return ArgumentError(fmt::format("{}(): argument {} '{}' is {}, but got {}", call, index,
                                         parameter.name, parameter.declared_type(), got),
                             CL_INVALID_ARG_VALUE);
    };
    const std::size_t lanes = parameter.type.lanes();
    // Behind a typedef, a vector of three is known only by its size, which is that of four.
    const bool may_be_three =
        lanes == 4 && (parameter.type_name.ends_with('3') || !DType::from_kernel_name(parameter.type_name));
    if (parameter.space != Parameter::Space::value || lanes == 0 || lanes > 16 ||
        (numbers.size() != 1 && numbers.size() != lanes && (!may_be_three || numbers.size() != 3))) {
        throw refusal(numbers.size() == 1 ? "a number" : fmt::format("{} numbers", numbers.size()));
    }

    std::array<std::byte, sizeof(cl_double16)> bytes{};
    const Scalar scalar = parameter.type.scalar;
    for (std::size_t lane = 0; lane < (numbers.size() == 1 ? lanes : numbers.size()); ++lane) {
        const auto store = [&](auto number) {
            dispatch(parameter.type, [&]<class T>(T /*zero*/) {
                const std::optional<T> held = narrowed<T>(number, scalar);
                if (held)
                    return static_cast<void>(std::memcpy(&bytes.at(lane * sizeof(T)), &*held, sizeof(T)));
                // An integer of more than 64 bits arrives as a double.
                if (std::is_integral_v<decltype(number)> || parameter.type.is_floating() ||
                    std::abs(static_cast<double>(number)) >= 0x1p63)
                    throw refusal(fmt::format("{}, which is outside its range", number));
                throw refusal(fmt::format("the floating-point number {}; pass an integer", number));
            });
        };
        std::visit(store, numbers[lane % numbers.size()]);
    }
    return value(parameter.type, bytes.data());
}

}  // namespace clarion
