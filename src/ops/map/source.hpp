#pragma once

#include <clarion/argument.hpp>
#include <clarion/device.hpp>

#include <span>
#include <string>
#include <string_view>

namespace clarion::detail {

/// Kernels take a half as its bits, since few devices can compute with one.
constexpr DType as_stored(DType type) {
    return type.scalar == Scalar::float16 ? DType{Scalar::uint16, type.size} : type;
}

/// The program that map() runs. Throws an ArgumentError for types that the device lacks.
std::string map_source(std::string_view expression, DType result, std::span<const Argument> inputs,
                       const Device& device);

}  // namespace clarion::detail
