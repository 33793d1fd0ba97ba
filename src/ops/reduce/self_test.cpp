#include <clarion/validate.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "ops/expression/stand_in.hpp"
#include "ops/reduce/reducer.hpp"

namespace clarion::detail {

namespace {

std::size_t plain_reduce(Reduction op, const std::vector<std::size_t>& values) {
    if (op == Reduction::sum) return std::accumulate(values.begin(), values.end(), std::size_t{0});
    const bool wants_least = op == Reduction::min || op == Reduction::argmin;
    const auto best = wants_least ? std::ranges::min_element(values) : std::ranges::max_element(values);
    return gives_position(op) ? best - values.begin() : *best;
}

/// The bits of a half that holds a number from 0 to 2047.
std::size_t half_bits(std::size_t number) {
    if (number == 0) return 0;
    const auto exponent = static_cast<std::size_t>(std::bit_width(number)) - 1;
    return (exponent + 15) << 10U | (number << (10 - exponent) & 1023U);
}

}  // namespace

void Reducer::test_extents(const ReduceExtents& extents, std::span<const Argument> inputs) const {
    const auto [slabs, length, inner] = extents;
    const StandIn stand_in(context_, inputs, extents.elements());
    // The elements behind the results must stay as they are.
    std::vector<std::size_t> expected(extents.results() + 8, 127);
    const DType stored = as_stored(call_.result);
    const auto results = context_.upload(elements_of(stored, expected));
    std::vector<std::size_t> column(length);
    for (std::size_t at = 0; at < extents.results(); ++at) {
        for (std::size_t row = 0; row < length; ++row)
            column[row] = stand_in.values[(at / inner * length + row) * inner + at % inner];
        expected[at] = plain_reduce(call_.op, column);
        if (stored != call_.result) expected[at] = half_bits(expected[at]);
    }
    // With few states in a group, a tiny job has many parts and tiles.
    const ReduceLimits lowered{limits_.is_for_cpu, limits_.block, std::min<std::size_t>(limits_.states, 16),
                               64, 0};
    for (const ReduceLimits& limits : {limits_, lowered}) {
        results.write(elements_of(stored, std::vector<std::size_t>(extents.results(), 127)));
        run({.extents = extents, .results = results}, stand_in.inputs, ReducePass::Source::stand_in, limits);
        validate_elements(results, stored, expected);
    }
}

/// A compiler that takes liberties with floats would drop what a sum rounds off, or a NaN.
template <class Float>
void Reducer::test_floating(std::span<const Argument> inputs) const {
    const ReduceExtents extents{1, 100, 1};
    const StandIn stand_in(context_, inputs, extents.elements());
    const bool is_sum = call_.op == Reduction::sum;
    std::array<Float, reduce_state_size / sizeof(Float)> state{
        is_sum ? Float{0x1p100F} : std::numeric_limits<Float>::quiet_NaN()};
    const Buffer<std::byte> states = context_.upload(state).template as<std::byte>();
    run({.extents = extents, .states = states, .earlier = states}, stand_in.inputs,
        ReducePass::Source::stand_in, limits_);
    if (is_sum) state[1] = static_cast<Float>(plain_reduce(call_.op, stand_in.values));
    const std::vector<Float> merged = states.as<Float>().download();
    const std::size_t known = is_sum ? 2 : 1;
    validate(std::span(merged).first(known), std::span(state).first(known), {.nan_matches_nan = true});
}

void Reducer::self_test(std::span<const Argument> inputs) const {
    for (const ReduceExtents& extents : {ReduceExtents{1, 5003, 1}, {70, 11, 1}, {3, 301, 3}, {2, 9, 70}})
        test_extents(extents, inputs);
    if (as_computed(call_.value) == dtype_of<float>) test_floating<float>(inputs);
    if (call_.value == dtype_of<double>) test_floating<double>(inputs);
}

}  // namespace clarion::detail
