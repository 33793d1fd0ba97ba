#include "ops/map/self_test.hpp"

#include <fmt/core.h>

#include <clarion/validate.hpp>

#include "ops/common/self_test.hpp"

namespace clarion::detail {

namespace {

/// SELF_TEST of map.cl.
constexpr std::uint64_t self_test_first = ~std::uint64_t{0};

/// Small enough that the stand-in's sum fits every type. The periods are primes, so a misplaced element
/// shows.
constexpr std::array<std::size_t, 4> input_periods{19, 17, 13, 11};

/// Each number in every lane of an element.
std::vector<std::byte> elements_of(DType type, std::span<const std::size_t> numbers) {
    return dispatch(type, [&]<class T>(T) {
        std::vector<T> lanes;
        for (const std::size_t number : numbers)
            lanes.insert(lanes.end(), type.lanes(), static_cast<T>(number));
        const auto* bytes = reinterpret_cast<const std::byte*>(lanes.data());
        return std::vector<std::byte>(bytes, bytes + numbers.size() * type.size);
    });
}

void run_tiny_map(const Context& context, const SizedKernel& map, std::size_t per_item, const Range& range,
                  DType result, std::span<const Argument> inputs) {
    // A whole group and part of one. The elements behind them must stay as they are.
    constexpr std::size_t behind = 8;
    std::size_t widest = result.size;
    for (const Argument& input : inputs) widest = std::max(widest, input.dtype().size);
    const std::size_t count = std::min<std::uint64_t>(map.group_size * per_item * 7 / 4 + 1,
                                                      context.device().max_allocation / widest - behind);
    std::vector<std::size_t> expected(count + behind, 127);
    const auto output = context.upload(elements_of(result, expected));
    for (std::size_t i = 0; i < count; ++i) expected[i] = (i ^ i >> 8) & 15;

    std::vector<Argument> arguments{{output, result}, std::uint64_t{count}, self_test_first};
    for (std::size_t n = 0; n < inputs.size(); ++n) {
        const bool is_array = inputs[n].kind() == Argument::Kind::buffer;
        std::vector<std::size_t> numbers(count);
        for (std::size_t i = 0; i < count; ++i) {
            numbers[i] = 1 + n + (is_array ? i % input_periods[n] : 0);
            expected[i] += numbers[i];
        }
        const DType type = inputs[n].dtype();
        const std::vector<std::byte> bytes = elements_of(type, numbers);
        arguments.push_back(is_array ? Argument(context.upload(bytes), type)
                                     : Argument::value(type, bytes.data()));
    }

    // PoCL compiles one kernel for ranges below 65,535 and one for the rest. Idle groups pick the real job's.
    const std::size_t items = std::clamp<std::size_t>(range.items()[0], 2 * map.group_size,
                                                      std::max<std::size_t>(2 * map.group_size, 1 << 16));
    map.kernel.launch(Range{items}.rounded_up_to(map.group_size), arguments);
    const std::vector<std::byte> wanted = elements_of(result, expected);
    dispatch(result, [&]<class T>(T) {
        validate(output.as<T>().download(),
                 std::span(reinterpret_cast<const T*>(wanted.data()), wanted.size() / sizeof(T)));
    });
}

}  // namespace

std::string stand_in_source(std::span<const Argument> inputs) {
    // A remainder here would make Intel's runtime four times slower at the real expression.
    std::string sum = "(int)(((uint)(i) ^ (uint)(i) >> 8) & 15)";
    for (std::size_t n = 0; n < inputs.size(); ++n) {
        sum +=
            fmt::format(" + (int){}{}{}", "xyzw"[n], inputs[n].kind() == Argument::Kind::buffer ? "[i]" : "",
                        inputs[n].dtype().lanes() > 1 ? ".s1" : "");
    }
    return fmt::format("#define STAND_IN(i) (RESULT)({})\n", sum);
}

void self_test_map(const Context& context, const SizedKernel& map, std::size_t per_item, const Range& range,
                   DType result, std::span<const Argument> inputs) {
    const auto test = [&] { run_tiny_map(context, map, per_item, range, result, inputs); };
    self_test_once(context, map.program, "map", std::cref(test));
}

}  // namespace clarion::detail
