#pragma once

// OpenCL C picks each operation's type by its operands, so that 1 / 2 is 0 even where a float is wanted.
// map() picks it by where the value goes, and writes the conversions into the expression.

#include <clarion/dtype.hpp>

#include <span>
#include <string>

#include "ops/expression/syntax.hpp"

namespace clarion::detail {

struct MapOperand {
    DType type;
    bool is_array;
};

/// How wide the integer operations `+ - * /` and `<<` are where their value goes to the result.
enum class Integers { as_in_c, of_64_bits };

/// Whether C would make a signed input unsigned.
bool mixes_signs(std::span<const MapOperand> inputs);

/// Whether the expression's own value is floating.
bool is_floating(const Expression& expression, std::span<const MapOperand> inputs);

/// The text, which was parsed as `expression`, with its floating arithmetic made so and its value made fit
/// for the result. Halves must come as floats.
std::string with_conversions(std::string_view text, const Expression& expression,
                             std::span<const MapOperand> inputs, DType result, bool has_doubles,
                             Integers integers);

}  // namespace clarion::detail
