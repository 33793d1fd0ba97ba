#include "ops/reduce/reducer.hpp"

#include <fmt/core.h>

#include <mutex>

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

static_assert(sizeof(ReducePass) == 80, "it must match Pass of reduce_pass.cl");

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

KernelText reduce_text(const Device& device, const ReduceCall& call, std::size_t block, ReduceMethod method,
                       std::size_t group_size) {
    const bool is_for_cpu = method == ReduceMethod::cpu;
    const bool wraps = call.op == Reduction::sum && !call.value.is_floating();
    const DType value = wraps ? dtype_of<cl_ulong> : as_computed(call.value);
    // The probe would be a second build, to check the size of the structs, as the self-test does.
    return {
        fmt::format("{}{}{}", kernels::reduce_state, kernels::reduce_pass,
                    is_for_cpu ? kernels::reduce_cpu : kernels::reduce_gpu),
        fmt::format("-DOPERATION={} -DVALUE={} -DIS_FLOATING={:d} -DNEUTRAL={} -DBLOCK={} -D{}={} "
                    "-DHAS_TICKETS={:d} -DCLARION_NO_TYPE_PROBE",
                    static_cast<int>(call.op), value.kernel_name(), value.is_floating(),
                    neutral_value(call.op, value), block, is_for_cpu ? "MOST_STATES" : "GROUP_SIZE",
                    is_for_cpu ? most_cpu_states(device) : group_size, method == ReduceMethod::last_group)};
}

SizedKernel reduce_kernel(const Context& context, const ReduceCall& call, std::span<const Argument> inputs,
                          ReduceMethod method) {
    const TypedExpression expression{call.call, inputs, call.value, call.result,
                                     call.op == Reduction::sum ? Integers::of_64_bits : Integers::as_in_c};
    const std::size_t wanted = method == ReduceMethod::cpu ? 1 : 256;
    return build_within_group_limit(context.device(), "reduce", wanted, [&](std::size_t size) {
        const auto text = [&] {
            return reduce_text(context.device(), call, block_for(inputs), method, size);
        };
        return expression_program(context, expression, job_key(call.op, method, size), std::cref(text));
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

Buffer<cl_uint> new_tickets(const Context& context) {
    auto tickets = context.allocate<cl_uint>(1);
    tickets.fill(0);
    return tickets;
}

/// A queue's count of the groups that have ended. Launches run in turn, whichever threads they come from, and
/// each leaves 0. One that is refused takes no ticket, and NVIDIA's driver runs no more after one that fails.
class QueueTickets {
public:
    Buffer<cl_uint> get(const Context& context) {
        const std::scoped_lock lock(mutex_);
        if (tickets_.empty()) tickets_ = new_tickets(context);
        return tickets_;
    }

private:
    std::mutex mutex_;
    Buffer<cl_uint> tickets_;
};

}  // namespace

ReduceMethod reduce_method(const Device& device, KernelShape shape) {
    if (takes_cpu_shape(shape, device)) return ReduceMethod::cpu;
    return is_nvidia_gpu(device) ? ReduceMethod::last_group : ReduceMethod::gpu;
}

Reducer::Reducer(const Context& context, const ReduceCall& call, std::span<const Argument> inputs,
                 ReduceMethod method)
    : context_(context),
      call_(call),
      kernel_(reduce_kernel(context, call, inputs, method)),
      limits_(reduce_limits(context.device(), inputs, method == ReduceMethod::cpu, kernel_.group_size)) {
    if (limits_.is_for_cpu) require_long_loops(context, "reduce");
    const bool has_tickets = method == ReduceMethod::last_group;
    const auto test = [&] {
        if (has_tickets) tickets_ = new_tickets(context);  // A miscompiled kernel must not spoil the queue's.
        self_test(inputs);
    };
    self_test_once(context, kernel_.program, "reduce", std::cref(test));
    if (has_tickets) tickets_ = context.queue_workspace<QueueTickets>().get(context);
}

void Reducer::run(const ReducePiece& piece, std::span<const Argument> inputs, ReducePass::Source source,
                  const ReduceLimits& limits) const {
    if (piece.extents.results() == 0) return;
    enum Parameter : std::uint8_t { results, states, earlier, plan, partials, tickets, count };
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
        const ReducePass next = plan_pass({pass.extents.slabs, pass.parts, pass.extents.inner},
                                          ReducePass::Source::partials, limits);
        arguments[states] = {context_.scratch<std::byte>(is_odd ? "reduce odd" : "reduce even",
                                                         next.extents.elements() * reduce_state_size),
                             state};
        // The last group can make the next pass, unless this one needs `partials` for its own rows.
        if (!tickets_.empty() && pass.source == source && next.extents.results() == 1 && next.parts == 1) {
            arguments[partials] = arguments[states];
            arguments[tickets] = tickets_;
            pass.next_lanes = next.lanes;
            break;
        }
        launch();
        // Later passes read no input, so other queues need not wait for them, and no slice is copied again.
        for (Argument& input : std::span(arguments).subspan(count)) {
            if (input.kind() == Argument::Kind::buffer) input = nullptr;
        }
        arguments[partials] = arguments[states];
        pass = next;
    }
    arguments[results] = pointer_to(piece.results, as_stored(call_.result));
    arguments[states] = pointer_to(piece.states, state);
    arguments[earlier] = pointer_to(piece.earlier, state);
    launch();
}

}  // namespace clarion::detail
