#pragma once

#include <clarion/context.hpp>
#include <clarion/type_name.hpp>

#include <array>
#include <string_view>
#include <tuple>

namespace clarion {

namespace detail {

Event launch_map(const Context& context, std::string_view expression, const Argument& output,
                 std::span<const Argument> inputs);

/// What map() makes of each kind of input. `Elements` holds the element type of an array.
template <class T>
struct MapInput {
    static_assert(KernelNumber<T>, "map() takes Buffers, host arrays and single numbers");
    using Elements = std::tuple<>;
    static const T& on_device(const Context& /*context*/, const T& number) { return number; }
    static std::size_t size(const T& /*number*/) { return 0; }
};

template <KernelNumber T>
struct MapInput<Buffer<T>> {
    using Elements = std::tuple<T>;
    static const Buffer<T>& on_device(const Context& /*context*/, const Buffer<T>& buffer) { return buffer; }
    static std::size_t size(const Buffer<T>& buffer) { return buffer.size(); }
};

template <HostArray R>
    requires KernelNumber<std::ranges::range_value_t<R>>
struct MapInput<R> {
    using Elements = std::tuple<std::ranges::range_value_t<R>>;
    static auto on_device(const Context& context, const R& values) { return context.upload(values); }
    static std::size_t size(const R& values) { return std::ranges::size(values); }
};

template <class Chosen, class... Elements>
auto map_result(std::tuple<Elements...> /*arrays*/) {
    static_assert(sizeof...(Elements) > 0, "map() needs an array to take its length from; see map_into()");
    if constexpr (std::is_void_v<Chosen>) {
        return std::common_type_t<Elements...>{};
    } else {
        return Chosen{};
    }
}

}  // namespace detail

/// Sets each element of `output` to an OpenCL C expression, without waiting. The expression calls the
/// inputs x, y, z and w, in order, and the element's index i. An input is a Buffer (`output` too) or a
/// host array of the same length, or a single number.
template <KernelNumber Result, class... Inputs>
Event map_into(const Context& context, const Buffer<Result>& output, std::string_view expression,
               const Inputs&... inputs) {
    static_assert(sizeof...(Inputs) <= 4, "map() takes up to four inputs: x, y, z and w");
    const auto launch = [&](const auto&... on_device) {
        const std::array<detail::Argument, sizeof...(Inputs)> erased{detail::argument(on_device)...};
        return detail::launch_map(context, expression, detail::argument(output), erased);
    };
    return launch(detail::MapInput<Inputs>::on_device(context, inputs)...);
}

/// As map_into(), with a new result: a std::vector if an input is on the host, else a Buffer. Its elements
/// have the common type of the input arrays, unless one is named: `map<float>(gpu, "x / 255.0f", bytes)`.
template <class Result = void, class... Inputs>
[[nodiscard]] auto map(const Context& context, std::string_view expression, const Inputs&... inputs) {
    using T = decltype(detail::map_result<Result>(
        std::tuple_cat(typename detail::MapInput<Inputs>::Elements{}...)));
    std::size_t count = 0;
    ((count = count != 0 ? count : detail::MapInput<Inputs>::size(inputs)), ...);
    Buffer<T> output = context.allocate<T>(count);
    map_into(context, output, expression, inputs...);
    if constexpr ((HostArray<Inputs> || ...)) {
        return output.download();
    } else {
        return output;
    }
}

}  // namespace clarion
