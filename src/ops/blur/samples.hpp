#pragma once

// The types of samples, for code that learns them at run time.

#include <clarion/blur.hpp>
#include <clarion/dtype.hpp>

#include <cmath>
#include <limits>
#include <stdexcept>

namespace clarion::detail {

/// Calls `visit` with a zero of the type.
template <class Visit>
auto with_sample_type(Scalar type, const Visit& visit) {
#define CLARION_VISIT(T) \
    if (type == scalar_of<T>()) return visit(static_cast<T>(0));
    CLARION_FOR_EACH_BLUR_SAMPLE(CLARION_VISIT)
#undef CLARION_VISIT
    throw std::logic_error("not a type of sample");
}

inline int sample_bytes(Scalar type) {
    return with_sample_type(type, [](auto zero) { return int{sizeof zero}; });
}

inline bool is_floating(Scalar type) {
    return type == Scalar::float32 || type == Scalar::float64;
}

inline bool is_signed_integer(Scalar type) {
    return type == Scalar::int8 || type == Scalar::int16 || type == Scalar::int32;
}

/// What stands for a mean that equals nodata: a neighbouring value that a device will not flush to zero.
template <class T>
T substitute_for(T nodata) {
    if constexpr (std::is_integral_v<T>) {
        return nodata == std::numeric_limits<T>::max() ? nodata : static_cast<T>(nodata + 1);
    } else {
        constexpr T smallest = std::numeric_limits<T>::min();
        if (std::abs(nodata) < smallest) return smallest;
        return std::nextafter(nodata, std::abs(nodata) == smallest ? 2 * nodata : 0);
    }
}

/// OpenCL C's name for the integer of 1, 2, 4 or 8 bytes.
inline std::string_view integer_name(int bytes, bool is_signed = false) {
    const std::string_view name = bytes == 1   ? "uchar"
                                  : bytes == 2 ? "ushort"
                                  : bytes == 4 ? "uint"
                                               : "ulong";
    return name.substr(is_signed ? 1 : 0);
}

inline std::string_view sample_name(Scalar type) {
    if (is_floating(type)) return type == Scalar::float32 ? "float" : "double";
    return integer_name(sample_bytes(type), is_signed_integer(type));
}

}  // namespace clarion::detail
