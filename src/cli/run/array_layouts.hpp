#pragma once

// Which arrays suit a kernel's parameter.

#include <clarion/argument.hpp>

#include "io/array/array.hpp"

namespace clarion::cli {

/// Empty if a pointer, or a struct's value, may be given this array. Else what to do about it.
std::string cure_for(const Parameter& parameter, const io::ArrayLayout& layout);

/// For so many of what the parameter points to. A vector's lanes, or a struct's bytes, are a last axis.
io::ArrayLayout layout_for(const Parameter& parameter, io::Shape elements);

/// For as many elements as `model` gives the parameter `other`.
io::ArrayLayout layout_like(const Parameter& parameter, const Parameter& other, const io::ArrayLayout& model);

}  // namespace clarion::cli
