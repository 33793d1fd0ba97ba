#pragma once

#include <clarion/device_group.hpp>
#include <clarion/device_scalar.hpp>
#include <clarion/type_name.hpp>

#include <array>
#include <optional>
#include <string_view>
#include <tuple>

namespace clarion {

/// An input of launch_map() or launch_reduce() in host memory: an array of `length` elements, or without that
/// a single number.
struct HostInput {
    DType type;
    const void* data;
    std::optional<std::size_t> length;
};

/// map_into() for types that are known only at run time. `output` is a buffer; inputs are buffers or values,
/// and a DeviceArray of no dimensions is a single number.
Event launch_map(const Context& context, const Argument& output, std::string_view expression,
                 std::span<const Argument> inputs, Timed timed = Timed::yes);

/// The same for host memory, where `output` holds elements of `dtype`. It waits.
void launch_map(const DeviceGroup& group, DType dtype, std::span<std::byte> output,
                std::string_view expression, std::span<const HostInput> inputs);

/// Whether the expression's value is floating, for inputs of these types.
bool map_is_floating(std::string_view expression, std::span<const DType> inputs);

namespace detail {

/// Refuses a floating expression, and a number that the result cannot hold. It reads no array.
void check_unnamed_integer_result(std::string_view call, std::string_view expression, DType result,
                                  std::span<const HostInput> inputs);

template <class T>
HostInput host_input(const T& input) {
    if constexpr (KernelNumber<T>) {
        return {dtype_of<T>, &input, std::nullopt};
    } else {
        static_assert(HostArray<T>,
                      "a shared map() takes host arrays and numbers: a Buffer is on one device");
        static_assert(KernelNumber<std::ranges::range_value_t<T>>, "map() takes arrays of numbers");
        return {dtype_of<std::ranges::range_value_t<T>>, std::ranges::data(input), std::ranges::size(input)};
    }
}

/// What map() makes of each kind of input. `Elements` holds the element type of an array.
template <class T>
struct MapInput {
    static_assert(KernelNumber<T>, "map() takes Buffers, host arrays, numbers and DeviceScalars");
    using Elements = std::tuple<>;
    static const T& on_device(const Context& /*context*/, const T& number) { return number; }
    static const T& on_host(const T& number) { return number; }
    static HostInput outline(const T& number) { return host_input(number); }
};

template <KernelNumber T>
struct MapInput<Buffer<T>> {
    using Elements = std::tuple<T>;
    static const Buffer<T>& on_device(const Context& /*context*/, const Buffer<T>& buffer) { return buffer; }
    static HostInput outline(const Buffer<T>& buffer) { return {dtype_of<T>, nullptr, buffer.size()}; }
};

template <KernelNumber T>
struct MapInput<DeviceScalar<T>> {
    using Elements = std::tuple<>;
    static DeviceArray on_device(const Context& /*context*/, const DeviceScalar<T>& number) {
        return number.array();
    }
    static T on_host(const DeviceScalar<T>& number) { return number.download(); }
    static HostInput outline(const DeviceScalar<T>& /*number*/) {
        return {dtype_of<T>, nullptr, std::nullopt};
    }
};

template <HostArray R>
    requires KernelNumber<std::ranges::range_value_t<R>>
struct MapInput<R> {
    using Elements = std::tuple<std::ranges::range_value_t<R>>;
    static auto on_device(const Context& context, const R& values) { return context.upload(values); }
    static const R& on_host(const R& values) { return values; }
    static HostInput outline(const R& values) { return host_input(values); }
};

/// Whether the inputs have arrays on the host, and none on a device. Such a call waits anyway, so it reads a
/// DeviceScalar and takes the arrays in pieces.
template <class... Inputs>
concept OnHost =
    (HostArray<Inputs> || ...) && (requires(Inputs input) { MapInput<Inputs>::on_host(input); } && ...);

template <class... Inputs>
std::array<Argument, sizeof...(Inputs)> device_inputs([[maybe_unused]] const Context& context,
                                                      const Inputs&... inputs) {
    static_assert(sizeof...(Inputs) <= 4, "an expression takes up to four inputs: x, y, z and w");
    return {Argument(MapInput<Inputs>::on_device(context, inputs))...};
}

template <class Chosen, class... Elements>
auto map_result(std::tuple<Elements...> /*arrays*/) {
    static_assert(sizeof...(Elements) > 0, "map() needs an array to take its length from; see map_into()");
    if constexpr (std::is_void_v<Chosen>) {
        return std::common_type_t<Elements...>{};
    } else {
        return Chosen{};
    }
}

template <class Chosen, class... Inputs>
using MapResult = decltype(map_result<Chosen>(std::tuple_cat(typename MapInput<Inputs>::Elements{}...)));

template <class Chosen, class... Inputs>
void check_map_result(std::string_view expression, const Inputs&... inputs) {
    constexpr DType result = dtype_of<MapResult<Chosen, Inputs...>>;
    if constexpr (std::is_void_v<Chosen> && !result.is_floating())
        check_unnamed_integer_result("map", expression, result,
                                     std::array{MapInput<Inputs>::outline(inputs)...});
}

template <class... Inputs>
std::size_t map_length(const Inputs&... inputs) {
    std::size_t count = 0;
    ((count = count != 0 ? count : MapInput<Inputs>::outline(inputs).length.value_or(0)), ...);
    return count;
}

}  // namespace detail

/// Sets each element of `output` to an OpenCL C expression, and waits only for a self-test. It calls the
/// inputs x, y, z and w, in order, and the element's index i. An input is a Buffer (`output` too) or a
/// host array of the same length, or a single number, which may be a DeviceScalar. Arithmetic is floating if
/// the output is.
template <KernelNumber Result, class... Inputs>
Event map_into(const Context& context, const Buffer<Result>& output, std::string_view expression,
               const Inputs&... inputs) {
    return launch_map(context, output, expression, detail::device_inputs(context, inputs...));
}

/// The same for one number, as in `map_into(context, ratio, "x / y", above, below)`.
template <KernelNumber Result, class... Inputs>
Event map_into(const Context& context, const DeviceScalar<Result>& output, std::string_view expression,
               const Inputs&... inputs) {
    return map_into(context, output.buffer(), expression, inputs...);
}

/// Fills a host array from host arrays and numbers, on one Context or shared among a group, and waits. The
/// arrays may overlap, and be larger than any device's memory.
template <HostArray Output, class... Inputs>
void map_into(const DeviceGroup& group, Output&& output, std::string_view expression,
              const Inputs&... inputs) {
    using T = std::ranges::range_value_t<Output>;
    static_assert(KernelNumber<T>, "map() gives arrays of numbers");
    static_assert(sizeof...(Inputs) <= 4, "map() takes up to four inputs: x, y, z and w");
    const std::span<T> elements(output);
    const std::array<HostInput, sizeof...(Inputs)> erased{detail::host_input(inputs)...};
    launch_map(group, dtype_of<T>, std::as_writable_bytes(elements), expression, erased);
}

/// The same with a new std::vector.
template <class Result = void, std::same_as<DeviceGroup> Group, class... Inputs>
[[nodiscard]] auto map(const Group& group, std::string_view expression, const Inputs&... inputs) {
    detail::check_map_result<Result>(expression, inputs...);
    auto output = detail::fresh_vector<detail::MapResult<Result, Inputs...>>(detail::map_length(inputs...));
    map_into(group, output, expression, inputs...);
    return output;
}

/// As map_into(), with a new result: a std::vector if an input is on the host, else a Buffer. Its elements
/// have the common type of the input arrays, unless one is named: `map<float>(gpu, "x / 255", bytes)`.
/// A floating expression is refused unless that type is floating or named.
template <class Result = void, class... Inputs>
[[nodiscard]] auto map(const Context& context, std::string_view expression, const Inputs&... inputs) {
    if constexpr (detail::OnHost<Inputs...>) {
        return map<Result>(DeviceGroup(context), expression, detail::MapInput<Inputs>::on_host(inputs)...);
    } else {
        detail::check_map_result<Result>(expression, inputs...);
        auto output = context.allocate<detail::MapResult<Result, Inputs...>>(detail::map_length(inputs...));
        launch_map(context, output, expression, detail::device_inputs(context, inputs...), Timed::no);
        if constexpr ((HostArray<Inputs> || ...)) {
            return output.download();
        } else {
            return output;
        }
    }
}

}  // namespace clarion
