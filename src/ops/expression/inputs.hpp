#pragma once

// The inputs of an expression, as map() and reduce() check them and pass them to a kernel.

#include <clarion/argument.hpp>
#include <clarion/device.hpp>

#include <span>
#include <string_view>
#include <vector>

namespace clarion::detail {

inline constexpr std::string_view input_names = "xyzw";

/// An expression, and the operator that was given it.
struct ExpressionCall {
    std::string_view name;
    std::string_view expression;

    /// Throws `name("expression"): complaint` as an ArgumentError.
    [[noreturn]] void refuse(std::string_view complaint) const;

    /// Refuses a result or an input that is not of numbers, and too many inputs.
    void check_type(DType type, std::size_t input_count) const;

    void check_length(std::size_t input, std::size_t length, std::size_t wanted) const;
};

/// Whether it has an element for each index, and is not one number for all.
inline bool is_array(const Argument& input) {
    return input.kind() == Argument::Kind::buffer && !input.is_device_scalar();
}

inline std::size_t length_of(const Argument& buffer) {
    return buffer.buffer().size() / buffer.dtype().size;
}

/// Refuses all but numbers, and arrays of `length` numbers. A device without doubles gets a single one as a
/// float, as its compiler takes a literal.
std::vector<Argument> checked_inputs(const ExpressionCall& call, std::span<const Argument> inputs,
                                     std::size_t length, const Device& device);

/// Kernels take a half as its bits, since few devices can compute with one.
constexpr DType as_stored(DType type) {
    return type.scalar == Scalar::float16 ? DType{Scalar::uint16, type.size} : type;
}

constexpr DType as_computed(DType type) {
    return type.scalar == Scalar::float16 ? dtype_of<float> : type;
}

/// Appends the arguments for INPUT_PARAMETERS, to a launch that writes `output`. A buffer takes two: its
/// memory, and the element at which it starts there. So a slice needs no copy, however it is aligned.
void append_inputs(std::vector<Argument>& arguments, std::span<const Argument> inputs,
                   const Buffer<std::byte>& output, const Device& device);

}  // namespace clarion::detail
