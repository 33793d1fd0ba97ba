#include "ops/map/self_test.hpp"

#include <fmt/core.h>

#include <clarion/detail/untyped.hpp>
#include <clarion/validate.hpp>

#include "ops/common/self_test.hpp"

namespace clarion::detail {

namespace {

/// SELF_TEST of map.cl.
constexpr std::uint64_t self_test_origin = ~std::uint64_t{0};

/// Small enough that the stand-in's sum fits every type. The periods are primes, so a misplaced element
/// shows.
constexpr std::array<std::size_t, 4> input_periods{19, 17, 13, 11};

/// Each number in every lane of an element.
std::vector<std::uint8_t> elements_of(Type type, std::span<const std::size_t> numbers) {
    return with_host_type(type.scalar, [&]<class T>(T) {
        std::vector<T> lanes;
        for (const std::size_t number : numbers)
            lanes.insert(lanes.end(), lanes_of(type), static_cast<T>(number));
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(lanes.data());
        return std::vector<std::uint8_t>(bytes, bytes + numbers.size() * type.size);
    });
}

void run_tiny_map(const Context& context, const SizedKernel& map, std::size_t per_item, const Range& range,
                  Type result, std::span<const Argument> inputs) {
    // A whole group and part of one. The elements behind them must stay as they are.
    constexpr std::size_t behind = 8;
    std::size_t widest = result.size;
    for (const Argument& input : inputs) widest = std::max(widest, input.type.size);
    const std::size_t count = std::min<std::uint64_t>(map.group_size * per_item * 7 / 4 + 1,
                                                      context.device().max_allocation / widest - behind);
    std::vector<std::size_t> expected(count + behind, 127);
    const auto output = context.upload(elements_of(result, expected));
    for (std::size_t i = 0; i < count; ++i) expected[i] = (i ^ i >> 8) & 15;

    const std::uint64_t wide_count = count;
    std::vector<Argument> arguments{
        {.kind = Argument::Kind::buffer, .type = result, .memory = &Access::memory(output)},
        argument(wide_count),
        argument(self_test_origin)};
    std::array<std::vector<std::uint8_t>, 4> bytes;
    std::array<Buffer<std::uint8_t>, 4> buffers;
    for (std::size_t n = 0; n < inputs.size(); ++n) {
        const bool is_array = inputs[n].kind == Argument::Kind::buffer;
        std::vector<std::size_t> numbers(count);
        for (std::size_t i = 0; i < count; ++i) {
            numbers[i] = 1 + n + (is_array ? i % input_periods[n] : 0);
            expected[i] += numbers[i];
        }
        bytes[n] = elements_of(inputs[n].type, numbers);
        if (is_array) buffers[n] = context.upload(bytes[n]);
        arguments.push_back({.kind = inputs[n].kind,
                             .type = inputs[n].type,
                             .value = is_array ? nullptr : bytes[n].data(),
                             .memory = is_array ? &Access::memory(buffers[n]) : nullptr});
    }

    // PoCL compiles one kernel for ranges below 65,535 and one for the rest. Idle groups pick the real job's.
    const std::size_t items = std::clamp<std::size_t>(range.items()[0], 2 * map.group_size,
                                                      std::max<std::size_t>(2 * map.group_size, 1 << 16));
    Access::launch(map.kernel, Range{items}.rounded_up_to(map.group_size), arguments);
    const std::vector<std::uint8_t> wanted = elements_of(result, expected);
    with_host_type(result.scalar, [&]<class T>(T) {
        validate(output.as<T>().download(),
                 std::span(reinterpret_cast<const T*>(wanted.data()), wanted.size() / sizeof(T)));
    });
}

}  // namespace

std::string stand_in_source(std::span<const Argument> inputs) {
    // A remainder here would make Intel's runtime four times slower at the real expression.
    std::string sum = "(int)(((uint)(i) ^ (uint)(i) >> 8) & 15)";
    for (std::size_t n = 0; n < inputs.size(); ++n) {
        sum += fmt::format(" + (int){}{}{}", "xyzw"[n], inputs[n].kind == Argument::Kind::buffer ? "[i]" : "",
                           lanes_of(inputs[n].type) > 1 ? ".s1" : "");
    }
    return fmt::format("#define STAND_IN(i) (RESULT)({})\n", sum);
}

void self_test_map(const Context& context, const SizedKernel& map, std::size_t per_item, const Range& range,
                   Type result, std::span<const Argument> inputs) {
    self_test_once(context, map.program, "map",
                   [&] { run_tiny_map(context, map, per_item, range, result, inputs); });
}

}  // namespace clarion::detail
