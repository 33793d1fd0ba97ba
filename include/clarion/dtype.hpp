#pragma once

// Types as values, for code that learns them at run time: from a file, from Python, from a kernel.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace clarion {

/// What one lane of a type is. Saved binaries store these numbers: append, never renumber.
enum class Scalar : std::uint8_t {
    unknown = 0,  ///< `void`, or a type that the driver would not describe.
    record = 1,   ///< A struct or union, known by its size alone.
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
    byte = 13,  ///< `char` or `std::byte` on the host, which stand for either sign.
};

/// The type of an element. `float` is {float32, 4}; `float4`, or an array of four floats, is {float32, 16}.
struct DType {
    Scalar scalar = Scalar::unknown;
    std::size_t size = 0;  ///< In bytes.

    /// One number of this kind. A record and an unknown type get the size 0.
    static DType of(Scalar scalar) noexcept;

    /// The integer of 1, 2, 4 or 8 bytes.
    static constexpr DType integer(std::size_t size, bool is_signed) noexcept {
        if (size == 1) return {is_signed ? Scalar::int8 : Scalar::uint8, size};
        if (size == 2) return {is_signed ? Scalar::int16 : Scalar::uint16, size};
        if (size == 4) return {is_signed ? Scalar::int32 : Scalar::uint32, size};
        return {is_signed ? Scalar::int64 : Scalar::uint64, size};
    }

    /// The DType of "float", "uchar4", "atomic_int" or "void"; nothing for a typedef or a struct.
    static std::optional<DType> from_kernel_name(std::string_view name);

    /// The number of components: 1 for a number, 4 for a `float4` or a `float3`, 0 for a struct or an unknown
    /// type.
    [[nodiscard]] std::size_t lanes() const noexcept;

    /// Whether it is an integer, or a vector of them.
    [[nodiscard]] constexpr bool is_integer() const noexcept {
        return scalar >= Scalar::int8 && scalar <= Scalar::uint64;
    }
    /// Whether it is a signed integer, or a vector of them.
    [[nodiscard]] constexpr bool is_signed_integer() const noexcept {
        return scalar == Scalar::int8 || scalar == Scalar::int16 || scalar == Scalar::int32 ||
               scalar == Scalar::int64;
    }
    /// Whether it is a half, a float or a double, or a vector of them.
    [[nodiscard]] constexpr bool is_floating() const noexcept {
        return scalar >= Scalar::float16 && scalar <= Scalar::float64;
    }

    /// The name in NumPy: "uint32". A vector is "float32[4]", and the rest "a struct".
    [[nodiscard]] std::string name() const;

    /// The name in OpenCL C: "uint" or "float4". Empty for a struct or an unknown type.
    [[nodiscard]] std::string kernel_name() const;

    /// The name in C++: "unsigned int", "cl_float4" or "a struct".
    [[nodiscard]] std::string host_name() const;

    bool operator==(const DType&) const = default;
};

namespace detail {

template <class T>
concept OpenClVector = std::is_union_v<T> && std::is_array_v<decltype(T::s)>;

/// std::array and std::complex, which hold nothing but their value_type.
template <class T>
concept Lanes = requires { typename T::value_type; } &&
                (
                    requires(T value) { value.imag(); } || requires(T value) { value.fill(value[0]); });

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
        return DType::integer(sizeof(T), std::is_signed_v<T>).scalar;
    } else {
        return Scalar::record;
    }
}

[[noreturn]] void refuse_dtype(DType dtype, std::span<const DType> wanted);

}  // namespace detail

/// The DType of a C++ type: `dtype_of<float>`.
template <class T>
inline constexpr DType dtype_of{detail::scalar_of<std::remove_cv_t<T>>(), sizeof(T)};

/// The types that a dispatch() chooses among.
template <class First, class... Rest>
struct TypeList {
    static constexpr DType dtypes[]{dtype_of<First>, dtype_of<Rest>...};

    /// Whether `dtype` is one of the listed types.
    static constexpr bool contains(DType dtype) noexcept {
        return dtype == dtype_of<First> || ((dtype == dtype_of<Rest>) || ...);
    }

    /// See dispatch().
    template <class Visit>
    static decltype(auto) visit(DType dtype, Visit& visitor, std::span<const DType> wanted = dtypes) {
        if (dtype == dtype_of<First>) return visitor(First{});
        if constexpr (sizeof...(Rest) == 0) {
            detail::refuse_dtype(dtype, wanted);
        } else {
            return TypeList<Rest...>::visit(dtype, visitor, wanted);
        }
    }
};

/// `dispatch<TypeList<float, double>>(dtype, [&]<class T>(T) { ... })` calls the lambda with a zero of the
/// listed type that `dtype` is, and gives its result. Any other dtype throws an ArgumentError.
template <class Types, class Visit>
decltype(auto) dispatch(DType dtype, Visit&& visit) {
    return Types::visit(dtype, visit);
}

/// Without a list, T is what the host holds one lane in: `float` for a `float4`, std::uint16_t for the bits
/// of a half, std::uint8_t for a byte. Only a struct and an unknown type throw.
template <class Visit>
decltype(auto) dispatch(DType dtype, Visit&& visit) {
    using Numbers = TypeList<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                             std::uint32_t, std::int64_t, std::uint64_t, float, double>;
    const DType lane = DType::of(dtype.scalar);
    const bool is_bits = dtype.scalar == Scalar::float16 || dtype.scalar == Scalar::byte;
    return Numbers::visit(is_bits ? DType::integer(lane.size, false) : lane, visit);
}

/// A std::span whose element type is a value: `size` elements in host memory that someone else owns.
struct AnySpan {
    DType dtype;
    const void* data = nullptr;
    std::size_t size = 0;
};

}  // namespace clarion
