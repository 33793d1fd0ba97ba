#include "ops/map/self_test.hpp"

#include "ops/common/self_test.hpp"
#include "ops/expression/inputs.hpp"
#include "ops/expression/stand_in.hpp"

namespace clarion::detail {

namespace {

/// SELF_TEST of map.cl.
constexpr std::uint64_t self_test_first = ~std::uint64_t{0};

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
    const StandIn stand_in(context, inputs, count);
    std::ranges::copy(stand_in.values, expected.begin());
    std::vector<Argument> arguments{{output, result}, std::uint64_t{count}, self_test_first};
    append_inputs(arguments, stand_in.inputs, output, context.device());

    // PoCL compiles one kernel for ranges below 65,535 and one for the rest. Idle groups pick the real job's.
    const std::size_t items = std::clamp<std::size_t>(range.items()[0], 2 * map.group_size,
                                                      std::max<std::size_t>(2 * map.group_size, 1 << 16));
    map.kernel.launch(Range{items}.rounded_up_to(map.group_size), arguments);
    validate_elements(output, result, expected);
}

}  // namespace

void self_test_map(const Context& context, const SizedKernel& map, std::size_t per_item, const Range& range,
                   DType result, std::span<const Argument> inputs) {
    const auto test = [&] { run_tiny_map(context, map, per_item, range, result, inputs); };
    self_test_once(context, map.program, "map", std::cref(test));
}

}  // namespace clarion::detail
