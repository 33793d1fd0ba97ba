#pragma once

// The OpenCL C that stands in front of a kernel which evaluates a user's expression:
//
// evaluate(i, x, y)  the expression's value for the element of index i
// INPUT_PARAMETERS   ", global const float* x, ulong x_start, float y"
// INPUT_NAMES        ", x, x_start, y"
// INPUTS_AT(at)      ", x[x_start + at], y"
// STAND_IN(at)       the int that a self-test works out in place of the expression; see stand_in.hpp
// RESULT             the output's element type
// AS_RESULT          converts a value to it, where C does not

#include <clarion/context.hpp>

#include <functional>
#include <string>

#include "ops/expression/arithmetic.hpp"
#include "ops/expression/inputs.hpp"

namespace clarion::detail {

/// An expression, with all else that its code depends on.
struct TypedExpression {
    ExpressionCall call;
    std::span<const Argument> inputs;  ///< From checked_inputs().
    DType value;                       ///< What the expression's value is converted to.
    DType result;                      ///< What the kernel stores.
    Integers integers = Integers::as_in_c;
};

/// A kernel's text, and the options to build it with.
struct KernelText {
    std::string source;
    std::string options;
};

/// The program of the kernel behind the expression. A warm call knows it by the operator's name and `variant`
/// without asking for its text. Throws an ArgumentError for types that the device lacks.
Program expression_program(const Context& context, const TypedExpression& expression,
                           std::string_view variant, const std::function<KernelText()>& kernel);

}  // namespace clarion::detail
