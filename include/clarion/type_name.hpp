#pragma once

#include <clarion/dtype.hpp>

#include <string>

namespace clarion {

/// A number, or one of OpenCL's vectors such as cl_float4.
template <class T>
concept KernelNumber =
    (std::is_arithmetic_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8) || detail::OpenClVector<T>;

/// What OpenCL C calls T, to specialise a kernel with: "uchar" for std::uint8_t.
template <KernelNumber T>
std::string kernel_type_name() {
    return dtype_of<T>.kernel_name();
}

}  // namespace clarion
