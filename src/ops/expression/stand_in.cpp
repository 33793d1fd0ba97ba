#include "ops/expression/stand_in.hpp"

#include <fmt/core.h>

#include <clarion/validate.hpp>

#include "ops/expression/inputs.hpp"

namespace clarion::detail {

namespace {

/// Small enough that the stand-in's sum fits every type. The periods are primes, so a misplaced element
/// shows.
constexpr std::array<std::size_t, 4> input_periods{19, 17, 13, 11};

}  // namespace

std::string element_source(std::size_t n, const Argument& input) {
    if (input.kind() != Argument::Kind::buffer) return {input_names[n]};
    return fmt::format("{0}[{0}_start{1}]", input_names[n], is_array(input) ? " + at" : "");
}

std::string stand_in_source(std::span<const Argument> inputs) {
    // A remainder here would make Intel's runtime four times slower at the real expression.
    std::string sum = "(int)(((uint)(at) ^ (uint)(at) >> 8) & 15)";
    for (std::size_t n = 0; n < inputs.size(); ++n)
        sum += fmt::format(" + (int){}{}", element_source(n, inputs[n]),
                           inputs[n].dtype().lanes() > 1 ? ".s1" : "");
    return sum;
}

StandIn::StandIn(const Context& context, std::span<const Argument> real, std::size_t count) : values(count) {
    for (std::size_t i = 0; i < count; ++i) values[i] = (i ^ i >> 8) & 15;
    for (std::size_t n = 0; n < real.size(); ++n) {
        std::vector<std::size_t> numbers(is_array(real[n]) ? count : 1);
        for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = 1 + n + i % input_periods[n];
        for (std::size_t i = 0; i < count; ++i) values[i] += numbers[i % numbers.size()];
        const DType type = as_stored(real[n].dtype());
        const std::vector<std::byte> bytes = elements_of(type, numbers);
        inputs.push_back(real[n].kind() == Argument::Kind::buffer ? Argument(context.upload(bytes), type)
                                                                  : Argument::value(type, bytes.data()));
    }
}

std::vector<std::byte> elements_of(DType type, std::span<const std::size_t> numbers) {
    const std::size_t lanes = type.lanes();
    std::vector<std::byte> bytes(numbers.size() * type.size);
    dispatch(type, [&]<class T>(T) {
        auto* next = reinterpret_cast<T*>(bytes.data());
        for (const std::size_t number : numbers) next = std::fill_n(next, lanes, static_cast<T>(number));
    });
    return bytes;
}

void validate_elements(const Buffer<std::byte>& buffer, DType type, std::span<const std::size_t> expected) {
    const DType lane = dispatch(type, []<class T>(T) { return dtype_of<T>; });
    const std::vector<std::byte> actual = buffer.download();
    const std::vector<std::byte> wanted = elements_of(type, expected);
    const Comparison comparison = compare(AnySpan{lane, actual.data(), actual.size() / lane.size},
                                          AnySpan{lane, wanted.data(), wanted.size() / lane.size});
    if (!comparison.passed()) throw ValidationError(comparison);
}

}  // namespace clarion::detail
