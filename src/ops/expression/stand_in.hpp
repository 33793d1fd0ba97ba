#pragma once

// The host cannot evaluate a user's expression, and made-up inputs might make it divide by zero. So a
// self-test runs the real kernel with a stand-in for the expression, on arrays of the real types.

#include <clarion/context.hpp>

#include <string>

namespace clarion::detail {

/// The OpenCL C for element `at` of input number `n`: "x[x_start + at]", or "x[x_start]" or "x" for a single
/// number.
std::string element_source(std::size_t n, const Argument& input);

/// The body of STAND_IN(at).
std::string stand_in_source(std::span<const Argument> inputs);

struct StandIn {
    /// Makes inputs of the kinds and types of `real`, with `count` elements in each array.
    StandIn(const Context& context, std::span<const Argument> real, std::size_t count);

    std::vector<Argument> inputs;     ///< For append_inputs().
    std::vector<std::size_t> values;  ///< Of STAND_IN at each index. They fit every type.
};

/// Each number in every lane of an element.
std::vector<std::byte> elements_of(DType type, std::span<const std::size_t> numbers);

/// Calls validate() on a buffer that should hold elements_of(type, expected).
void validate_elements(const Buffer<std::byte>& buffer, DType type, std::span<const std::size_t> expected);

}  // namespace clarion::detail
