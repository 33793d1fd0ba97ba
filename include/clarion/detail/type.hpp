#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace clarion::detail {

// Saved binaries store these numbers: append, never renumber.
enum class Scalar : std::uint8_t {
    unknown = 0,  // `void`, or a type that the driver would not describe
    record = 1,   // a struct or union, known by its size alone
    int8 = 2,
    uint8 = 3,
    int16 = 4,
    uint16 = 5,
    int32 = 6,
    uint32 = 7,
    int64 = 8,
    uint64 = 9,
    float16 = 10,
    float32 = 11,
    float64 = 12,
    byte = 13,  // `char` or `std::byte` on the host, which stand for either sign
};

/// A host or kernel type, as far as launches compare them. A vector or array is its scalar with a larger
/// size.
struct Type {
    Scalar scalar = Scalar::unknown;
    std::size_t size = 0;

    bool operator==(const Type&) const = default;
};

template <class T>
concept OpenClVector = std::is_union_v<T> && std::is_array_v<decltype(T::s)>;

/// std::array and std::complex, which hold nothing but their value_type.
template <class T>
concept Lanes = requires { typename T::value_type; } &&
                (
                    requires(T value) { value.imag(); } || requires(T value) { value.fill(value[0]); });

constexpr Scalar integer_scalar(std::size_t size, bool is_signed) {
    if (size == 1) return is_signed ? Scalar::int8 : Scalar::uint8;
    if (size == 2) return is_signed ? Scalar::int16 : Scalar::uint16;
    if (size == 4) return is_signed ? Scalar::int32 : Scalar::uint32;
    return is_signed ? Scalar::int64 : Scalar::uint64;
}

template <class T>
constexpr Scalar scalar_of() {
    if constexpr (std::is_same_v<T, char> || std::is_same_v<T, std::byte>) {
        return Scalar::byte;
    } else if constexpr (std::is_enum_v<T>) {
        return scalar_of<std::underlying_type_t<T>>();
    } else if constexpr (OpenClVector<T>) {
        return scalar_of<std::remove_extent_t<decltype(T::s)>>();
    } else if constexpr (Lanes<T>) {
        return scalar_of<typename T::value_type>();
    } else if constexpr (std::is_same_v<T, float>) {
        return Scalar::float32;
    } else if constexpr (std::is_same_v<T, double>) {
        return Scalar::float64;
    } else if constexpr (std::is_integral_v<T>) {
        return integer_scalar(sizeof(T), std::is_signed_v<T>);
    } else {
        return Scalar::record;
    }
}

template <class T>
inline constexpr Type type_of{scalar_of<std::remove_cv_t<T>>(), sizeof(T)};

}  // namespace clarion::detail
