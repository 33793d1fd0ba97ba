#include "ops/reduce/reducer.hpp"

#include <fmt/core.h>

#include "kernels/reduce_cpu.hpp"
#include "kernels/reduce_gpu.hpp"
#include "kernels/reduce_pass.hpp"
#include "kernels/reduce_state.hpp"
#include "ops/common/job_key.hpp"
#include "ops/common/self_test.hpp"
#include "ops/common/vendor.hpp"
#include "ops/expression/source.hpp"

namespace clarion::detail {

namespace {

static_assert(sizeof(ReducePass) == 72, "it must match Pass of reduce_pass.cl");

/// A GPU would set that much private memory aside for every work-item that it can run.
std::size_t most_cpu_states(const Device& device) {
    return device.type == DeviceType::cpu && !is_llvmpipe(device) ? 2048 : 32;
}

/// About 32 bytes for each lane keep memory busy; more would only take registers.
std::size_t block_for(std::span<const Argument> inputs) {
    std::size_t bytes = 0;
    for (const Argument& input : inputs) bytes += is_array(input) ? input.dtype().size : 0;
    return bytes >= 8 ? 4 : 8;
}

std::string neutral_value(Reduction op, DType type) {
    if (op == Reduction::sum) return "0";
    const bool is_greatest = op == Reduction::min || op == Reduction::argmin;
    if (type.is_floating()) return is_greatest ? "INFINITY" : "-INFINITY";
    const bool is_signed = type.is_signed_integer() || type.scalar == Scalar::byte;
    const std::uint64_t greatest = ~std::uint64_t{0} >> (64 - 8 * type.size + (is_signed ? 1 : 0));
    if (is_greatest) return fmt::format("{}UL", greatest);
    return is_signed ? fmt::format("-1-{}L", greatest) : "0";
}

KernelText reduce_text(const Device& device, const ReduceCall& call, std::size_t block, bool is_for_cpu,
                       std::size_t group_size) {
    const bool wraps = call.op == Reduction::sum && !call.value.is_floating();
    const DType value = wraps ? dtype_of<cl_ulong> : as_computed(call.value);
    // The probe would be a second build, to check the size of the structs, as the self-test does.
    return {fmt::format("{}{}{}", kernels::reduce_state, kernels::reduce_pass,
                        is_for_cpu ? kernels::reduce_cpu : kernels::reduce_gpu),
            fmt::format("-DOPERATION={} -DVALUE={} -DIS_FLOATING={:d} -DNEUTRAL={} -DBLOCK={} -D{}={} "
                        "-DCLARION_NO_TYPE_PROBE",
                        static_cast<int>(call.op), value.kernel_name(), value.is_floating(),
                        neutral_value(call.op, value), block, is_for_cpu ? "MOST_STATES" : "GROUP_SIZE",
                        is_for_cpu ? most_cpu_states(device) : group_size)};
}

SizedKernel reduce_kernel(const Context& context, const ReduceCall& call, std::span<const Argument> inputs,
                          bool is_for_cpu) {
    const TypedExpression expression{call.call, inputs, call.value, call.result,
                                     call.op == Reduction::sum ? Integers::of_64_bits : Integers::as_in_c};
    return build_within_group_limit(context.device(), "reduce", is_for_cpu ? 1 : 256, [&](std::size_t size) {
        const auto text = [&] {
            return reduce_text(context.device(), call, block_for(inputs), is_for_cpu, size);
        };
        return expression_program(context, expression, job_key(call.op, is_for_cpu, size), std::cref(text));
    });
}

ReduceLimits reduce_limits(const Device& device, std::span<const Argument> inputs, bool is_for_cpu,
                           std::size_t group_size) {
    const std::size_t units = std::max(device.compute_units, 1U);
    if (is_for_cpu)
        return {true, block_for(inputs), most_cpu_states(device), 4 * units, std::size_t{1} << 17U};
    // Two whole waves on an H100. More would leave more to the next pass than they gain.
    return {false, block_for(inputs), group_size, 12 * units, 0};
}

Argument pointer_to(const Buffer<std::byte>& bytes, DType type) {
    return bytes.empty() ? Argument(nullptr) : Argument(bytes, type);
}

}  // namespace

Reducer::Reducer(const Context& context, const ReduceCall& call, std::span<const Argument> inputs)
    : context_(context),
      call_(call),
      is_for_cpu_(takes_cpu_shape(call.kernel_shape, context.device())),
      kernel_(reduce_kernel(context, call, inputs, is_for_cpu_)),
      limits_(reduce_limits(context.device(), inputs, is_for_cpu_, kernel_.group_size)) {
    if (is_for_cpu_) require_long_loops(context, "reduce");
    const auto test = [&] { self_test(inputs); };
    self_test_once(context, kernel_.program, "reduce", std::cref(test));
}

void Reducer::run(const ReducePiece& piece, std::span<const Argument> inputs, ReducePass::Source source,
                  const ReduceLimits& limits) const {
    if (piece.extents.results() == 0) return;
    enum Parameter : std::uint8_t { results, states, earlier, plan, partials, count };
    std::vector<Argument> arguments;
    arguments.reserve(count + 2 * inputs.size());
    arguments.assign(count, nullptr);
    append_inputs(arguments, inputs, piece.results, context_.device());

    const DType state{Scalar::record, reduce_state_size};
    ReducePass pass = plan_pass(piece.extents, source, limits);
    pass.origin = static_cast<std::int64_t>(piece.origin);
    pass.first_position = static_cast<std::int64_t>(piece.first_position);
    const auto launch = [&] {
        arguments[plan] = pass;
        kernel_.kernel.launch(Range{pass.groups() * kernel_.group_size}.in_groups_of(kernel_.group_size),
                              arguments, Timed::no);
    };
    for (bool is_odd = false; pass.parts > 1; is_odd = !is_odd) {
        const ReduceExtents next{pass.extents.slabs, pass.parts, pass.extents.inner};
        arguments[states] = {context_.scratch<std::byte>(is_odd ? "reduce odd" : "reduce even",
                                                         next.elements() * reduce_state_size),
                             state};
        launch();
        // Later passes read no input, so other queues need not wait for them, and no slice is copied again.
        for (Argument& input : std::span(arguments).subspan(count)) {
            if (input.kind() == Argument::Kind::buffer) input = nullptr;
        }
        arguments[partials] = arguments[states];
        pass = plan_pass(next, ReducePass::Source::partials, limits);
    }
    arguments[results] = pointer_to(piece.results, as_stored(call_.result));
    arguments[states] = pointer_to(piece.states, state);
    arguments[earlier] = pointer_to(piece.earlier, state);
    launch();
}

}  // namespace clarion::detail
