#pragma once

#include <clarion/context.hpp>
#include <clarion/kernel_shape.hpp>

#include <cstdint>
#include <span>
#include <type_traits>

namespace clarion {

/// The options of scan().
struct ScanOptions {
    bool exclusive = false;  ///< Each sum leaves out its own element, so the first is 0.
    KernelShape kernel_shape = KernelShape::automatic;
};

/// The type of the sums unless one is named: as in NumPy, integers widen to 64 bits.
constexpr DType scan_type(DType input) noexcept {
    return input.is_integer() ? DType::integer(8, input.is_signed_integer()) : input;
}

/// Sets each element of `output` to the sum of the input's up to it, in C order, and waits only for a
/// self-test. The two may overlap. Integer sums wrap to fit the output; floats need a floating output.
void scan_into(const Context& context, const DeviceArray& output, const DeviceArray& input,
               const ScanOptions& options = {});

/// The same for host memory, where `output` holds elements of `dtype`. It waits, and the arrays may be larger
/// than the device's memory.
void scan_into(const Context& context, DType dtype, std::span<std::byte> output, AnySpan input,
               const ScanOptions& options = {});

/// The same for host arrays whose types are known at compile time.
template <HostArray Output, HostArray Input>
void scan_into(const Context& context, Output&& output, const Input& input, const ScanOptions& options = {}) {
    using Result = std::ranges::range_value_t<Output>;
    scan_into(
        context, dtype_of<Result>, std::as_writable_bytes(std::span<Result>(output)),
        {dtype_of<std::ranges::range_value_t<Input>>, std::ranges::data(input), std::ranges::size(input)},
        options);
}

namespace detail {

template <class T>
using Widened = std::conditional_t<std::is_integral_v<T>,
                                   std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>, T>;

template <class Chosen, class T>
using ScanResult = std::conditional_t<std::is_void_v<Chosen>, Widened<T>, Chosen>;

}  // namespace detail

/// As scan_into(), with a new Buffer of scan_type(), or of a type that is named: `scan<int>(context, flags)`.
template <class Result = void, class T>
[[nodiscard]] auto scan(const Context& context, const Buffer<T>& input, const ScanOptions& options = {}) {
    auto output = context.allocate<detail::ScanResult<Result, T>>(input.size());
    scan_into(context, output, input, options);
    return output;
}

/// The same with a host array and a new std::vector.
template <class Result = void, HostArray Input>
[[nodiscard]] auto scan(const Context& context, const Input& input, const ScanOptions& options = {}) {
    using Sum = detail::ScanResult<Result, std::ranges::range_value_t<Input>>;
    auto output = detail::fresh_vector<Sum>(std::ranges::size(input));
    scan_into(context, output, input, options);
    return output;
}

}  // namespace clarion
