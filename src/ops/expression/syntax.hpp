#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace clarion::detail {

/// The syntax tree of an OpenCL C expression. It points into the text that it was read from.
struct Expression {
    enum class Kind { name, literal, brackets, unary, binary, conditional, call, cast, component };

    Kind kind;
    std::string_view text;
    /// The name, literal, operator, function, type or components. A vector literal is a cast with an operand
    /// for each of its parts.
    std::string_view symbol;
    std::vector<Expression> operands{};
};

/// Nothing for text that is not one expression, or that assigns. Throws an ArgumentError if it is too long.
std::optional<Expression> parse_expression(std::string_view text);

/// What map() needs to know of a type.
struct NumberType {
    std::size_t precision = 0;  ///< The bytes of a floating number, and 0 for an integer.
    std::size_t lanes = 1;
};

/// The type that a name such as "float4" or "int_sat" starts with.
std::optional<NumberType> type_named(std::string_view name);

/// Whether the word is one of a list, in which each has a blank on both sides.
bool is_among(std::string_view word, std::string_view list);

}  // namespace clarion::detail
