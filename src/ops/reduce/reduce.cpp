#include <fmt/format.h>

#include <clarion/reduce.hpp>

#include <algorithm>

#include "ops/reduce/reducer.hpp"

namespace clarion {

namespace {

detail::ReduceExtents extents_of(const Along& along) {
    const auto& [shape, axis] = along;
    if (axis >= shape.size())
        throw ArgumentError(
            fmt::format("reduce(): the shape ({}) has no axis {}", fmt::join(shape, ", "), axis));
    detail::ReduceExtents extents{1, shape[axis], 1};
    std::uint64_t room = std::uint64_t{1} << 56U;
    for (std::size_t each = 0; each < shape.size(); ++each) {
        room /= std::max<std::size_t>(1, shape[each]);
        if (each != axis) (each < axis ? extents.slabs : extents.inner) *= shape[each];
    }
    if (room != 0) return extents;
    throw ArgumentError(
        fmt::format("reduce(): the shape ({}) is larger than any memory", fmt::join(shape, ", ")));
}

}  // namespace

std::size_t Along::results() const {
    return extents_of(*this).results();
}

detail::ReduceCall::ReduceCall(std::string_view expression, const ReduceOptions& options,
                               std::size_t input_count, std::optional<std::size_t> length,
                               std::size_t output_size)
    : call{"reduce", expression},
      op(options.op),
      value(op == Reduction::sum ? reduced_type(op, options.type) : options.type),
      result(reduced_type(op, options.type)),
      kernel_shape(options.kernel_shape),
      extents(options.along ? extents_of(*options.along) : ReduceExtents{1, length.value_or(0), 1}) {
    if (options.type.lanes() != 1) call.refuse("the type of its values must be that of one number");
    call.check_type(value, input_count);
    if (!options.along && !length) call.refuse("it needs an array to take its length from");
    if (extents.length == 0 && op != Reduction::sum)
        call.refuse("there are no elements to choose from; only a sum may be of none");
    if (output_size != extents.results() * result.size) {
        call.refuse(fmt::format("the output has {} bytes, but must hold {} of {}", output_size,
                                extents.results(), result.name()));
    }
}

void launch_reduce(const Context& context, const Argument& output, std::string_view expression,
                   std::span<const Argument> inputs, const ReduceOptions& options) {
    const auto array = std::ranges::find_if(
        inputs, [](const Argument& input) { return detail::is_array(input) && input.dtype().size != 0; });
    const detail::ReduceCall job(
        expression, options, inputs.size(),
        array != inputs.end() ? std::optional(detail::length_of(*array)) : std::nullopt,
        output.buffer().size());
    if (output.kind() != Argument::Kind::buffer || output.dtype() != job.result)
        job.call.refuse(fmt::format("the output must be a buffer of {}", job.result.name()));
    const std::vector<Argument> checked =
        detail::checked_inputs(job.call, inputs, job.extents.elements(), context.device());
    const detail::Reducer reducer(context, job, checked);
    if (std::ranges::none_of(
            checked, [&](const Argument& input) { return input.buffer().overlaps(output.buffer()); })) {
        reducer.run({.extents = job.extents, .results = output.buffer()}, checked);
        return;
    }
    // One group would write its result while another reads the input.
    const auto results = context.scratch<std::byte>("reduce results", output.buffer().size());
    reducer.run({.extents = job.extents, .results = results}, checked);
    results.copy_to(output.buffer());
}

}  // namespace clarion
