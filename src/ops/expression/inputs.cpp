#include "ops/expression/inputs.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

namespace clarion::detail {

namespace {

Argument as_float(const ExpressionCall& call, const Argument& number) {
    double value = 0;
    std::memcpy(&value, number.value().data(), sizeof(value));
    const auto rounded = static_cast<float>(value);
    if (std::fpclassify(rounded) == std::fpclassify(value)) return rounded;
    call.refuse(fmt::format("{} is beyond a float's range, and the device lacks doubles", value));
}

}  // namespace

void ExpressionCall::refuse(std::string_view complaint) const {
    throw ArgumentError(fmt::format("{}(\"{}\"): {}", name, expression, complaint));
}

void ExpressionCall::check_type(DType type, std::size_t input_count) const {
    if (type.lanes() == 0 || input_count > input_names.size())
        refuse("it takes up to four inputs, and only arrays of numbers and numbers");
}

void ExpressionCall::check_length(std::size_t input, std::size_t length, std::size_t wanted) const {
    if (length == wanted) return;
    refuse(fmt::format("input {} has {} elements, but needs {}", input_names[input], length, wanted));
}

std::vector<Argument> checked_inputs(const ExpressionCall& call, std::span<const Argument> inputs,
                                     std::size_t length, const Device& device) {
    std::vector<Argument> checked;
    checked.reserve(inputs.size());
    for (const Argument& input : inputs) {
        const bool is_value = input.kind() == Argument::Kind::value;
        call.check_type(is_value || input.kind() == Argument::Kind::buffer ? input.dtype() : DType{},
                        inputs.size());
        if (is_array(input)) call.check_length(checked.size(), length_of(input), length);
        const bool narrows = is_value && input.dtype() == dtype_of<double> && !device.fp64;
        checked.push_back(narrows ? as_float(call, input) : input);
    }
    return checked;
}

void append_inputs(std::vector<Argument>& arguments, std::span<const Argument> inputs,
                   const Buffer<std::byte>& output, const Device& device) {
    for (const Argument& input : inputs) {
        const DType type = as_stored(input.dtype());
        if (input.kind() != Argument::Kind::buffer) {
            arguments.push_back(Argument::value(type, input.value().data()));
            continue;
        }
        const Buffer<std::byte>& bytes = input.buffer();
        const std::size_t offset = bytes.offset_bytes();
        // OpenCL lets no launch read a buffer while it writes a sub-buffer of it.
        const bool takes_whole = offset % device.buffer_alignment != 0 && offset % type.size == 0 &&
                                 !bytes.whole().overlaps(output);
        arguments.emplace_back(takes_whole ? bytes.whole() : bytes, type);
        arguments.emplace_back(std::uint64_t{takes_whole ? offset / type.size : 0});
    }
}

}  // namespace clarion::detail
