#pragma once

// Which arrays suit a kernel's parameter.

#include <clarion/kernel.hpp>

#include "base/array.hpp"

namespace clarion::replay {

/// "scale(): argument 0 'x' is global float*, but got GOT; CURE".
std::string wrong_argument(const Kernel& kernel, std::size_t index, std::string_view got,
                           std::string_view cure);

/// Empty if a pointer, or a struct's value, may be given this array. Else what to do about it.
std::string cure_for(const Parameter& parameter, const base::ArrayLayout& layout);

/// For so many of what the parameter points to. A vector's lanes, or a struct's bytes, are a last axis.
base::ArrayLayout layout_for(const Parameter& parameter, base::Shape elements);

/// For as many elements as `model` gives the parameter `other`.
base::ArrayLayout layout_like(const Parameter& parameter, const Parameter& other,
                              const base::ArrayLayout& model);

}  // namespace clarion::replay
