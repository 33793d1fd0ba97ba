#pragma once

#include <clarion/kernel_shape.hpp>
#include <clarion/map.hpp>

#include <vector>

namespace clarion {

/// What reduce() computes. A NaN counts as the least and the greatest value. `argmin` and `argmax` give the
/// first of equal values.
enum class Reduction { sum, min, max, argmin, argmax };

/// The inputs' shape, in C order, and the axis to reduce: `Along{{rows, columns}, 0}` gives a result for each
/// column.
struct Along {
    std::vector<std::size_t> shape;
    std::size_t axis = 0;

    /// The number of results. Throws an ArgumentError for an axis that the shape lacks.
    [[nodiscard]] std::size_t results() const;
};

/// The options of launch_reduce().
struct ReduceOptions {
    Reduction op = Reduction::sum;
    DType type{};                  ///< Of the expression's values, as the result of a map() would be.
    std::optional<Along> along{};  ///< Without it, all elements give one result.
    KernelShape kernel_shape = KernelShape::automatic;
};

/// The type of the result for values of this type. A position is an int64, and so is a sum of integers other
/// than uint64. A sum of halves is a float.
constexpr DType reduced_type(Reduction op, DType values) {
    if (op == Reduction::min || op == Reduction::max) return values;
    if (op != Reduction::sum) return dtype_of<std::int64_t>;
    if (values.scalar == Scalar::float16) return dtype_of<float>;
    return values.is_floating() || values.scalar == Scalar::uint64 ? values : dtype_of<std::int64_t>;
}

/// reduce_into() for types that are known only at run time. `output` is a buffer of reduced_type(), and the
/// inputs are as for launch_map().
void launch_reduce(const Context& context, const Argument& output, std::string_view expression,
                   std::span<const Argument> inputs, const ReduceOptions& options);

/// The same for host memory, which may be larger than the device's. It waits.
void launch_reduce(const Context& context, std::span<std::byte> output, std::string_view expression,
                   std::span<const HostInput> inputs, const ReduceOptions& options);

namespace detail {

template <Reduction op, class Value>
using Reduced = std::conditional_t<reduced_type(op, dtype_of<Value>) == dtype_of<Value>, Value, std::int64_t>;

constexpr bool gives_position(Reduction op) {
    return op == Reduction::argmin || op == Reduction::argmax;
}

/// The options of a typed call, whose values are of the `Named` type, or else of map()'s.
template <Reduction op, class Named, class... Inputs>
ReduceOptions reduce_options(std::string_view expression, std::optional<Along> along,
                             const Inputs&... inputs) {
    using Value = MapResult<Named, Inputs...>;
    static_assert(std::is_arithmetic_v<Value>, "reduce() gives no vectors: name the type of the expression");
    static_assert(op != Reduction::sum || std::is_void_v<Named> || std::is_same_v<Reduced<op, Value>, Value>,
                  "a sum of integers has 64 bits, so that it does not wrap");
    constexpr DType type = op == Reduction::sum ? reduced_type(op, dtype_of<Value>) : dtype_of<Value>;
    if constexpr (std::is_void_v<Named> && !type.is_floating())
        check_unnamed_integer_result("reduce", expression, type,
                                     std::array{MapInput<Inputs>::outline(inputs)...});
    return {op, type, std::move(along)};
}

/// A std::vector if an array is on the host, else a Buffer.
template <class Result, class... Inputs>
auto reduce_to_new(const Context& context, std::string_view expression, const ReduceOptions& options,
                   const Inputs&... inputs) {
    const std::size_t count = options.along ? options.along->results() : 1;
    if constexpr (OnHost<Inputs...>) {
        std::vector<Result> results = fresh_vector<Result>(count);
        [&](const auto&... on_host) {
            launch_reduce(context, std::as_writable_bytes(std::span(results)), expression,
                          std::array{host_input(on_host)...}, options);
        }(MapInput<Inputs>::on_host(inputs)...);
        return results;
    } else {
        auto results = context.recycled<Result>(count);
        launch_reduce(context, results, expression, device_inputs(context, inputs...), options);
        if constexpr ((HostArray<Inputs> || ...)) {
            return results.download();
        } else {
            return results;
        }
    }
}

template <Reduction op, class Result, class... Inputs>
void reduce_to_buffer(const Context& context, const Buffer<Result>& output, std::optional<Along> along,
                      std::string_view expression, const Inputs&... inputs) {
    static_assert(!gives_position(op) || dtype_of<Result> == dtype_of<std::int64_t>,
                  "a position is an int64");
    using Named = std::conditional_t<gives_position(op), void, Result>;
    launch_reduce(context, output, expression, device_inputs(context, inputs...),
                  reduce_options<op, Named>(expression, std::move(along), inputs...));
}

}  // namespace detail

/// The sum, or another Reduction, of what `map<Value>(context, expression, inputs...)` would give, in one
/// pass. It is a number if an array is on the host. Else it is a DeviceScalar, and the call does not wait.
template <Reduction op = Reduction::sum, class Value = void, class... Inputs>
[[nodiscard]] auto reduce(const Context& context, std::string_view expression, const Inputs&... inputs) {
    using Result = detail::Reduced<op, detail::MapResult<Value, Inputs...>>;
    const ReduceOptions options = detail::reduce_options<op, Value>(expression, std::nullopt, inputs...);
    auto results = detail::reduce_to_new<Result>(context, expression, options, inputs...);
    if constexpr ((HostArray<Inputs> || ...)) {
        return Result{results.front()};
    } else {
        return DeviceScalar<Result>(std::move(results));
    }
}

/// The same along one axis. It gives a std::vector if an array is on the host, else a Buffer.
template <Reduction op = Reduction::sum, class Value = void, class... Inputs>
[[nodiscard]] auto reduce(const Context& context, const Along& along, std::string_view expression,
                          const Inputs&... inputs) {
    using Result = detail::Reduced<op, detail::MapResult<Value, Inputs...>>;
    return detail::reduce_to_new<Result>(
        context, expression, detail::reduce_options<op, Value>(expression, along, inputs...), inputs...);
}

/// As reduce(), into existing memory. Unless it takes a position, its type is that of the values.
template <Reduction op = Reduction::sum, KernelNumber Result, class... Inputs>
void reduce_into(const Context& context, const DeviceScalar<Result>& output, std::string_view expression,
                 const Inputs&... inputs) {
    detail::reduce_to_buffer<op>(context, output.buffer(), std::nullopt, expression, inputs...);
}

/// The same along one axis.
template <Reduction op = Reduction::sum, KernelNumber Result, class... Inputs>
void reduce_into(const Context& context, const Buffer<Result>& output, const Along& along,
                 std::string_view expression, const Inputs&... inputs) {
    detail::reduce_to_buffer<op>(context, output, along, expression, inputs...);
}

}  // namespace clarion
