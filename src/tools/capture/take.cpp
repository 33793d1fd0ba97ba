#include "tools/capture/take.hpp"

#include <fmt/core.h>

#include "channel/pending.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/stand_in.hpp"
#include "tools/capture/backlog.hpp"
#include "tools/capture/turn.hpp"

namespace clarion::tools::capture {

using namespace intercept;

namespace {

/// Null if the driver refused it.
OwnEvent launch_after(Call& call, std::vector<cl_event> waits) {
    std::ranges::copy(call.list<cl_event>(Param::event_wait_list), std::back_inserter(waits));
    cl_event event = nullptr;
    Call launch = call.again_with({{Param::num_events_in_wait_list, waits.size()},
                                   {Param::event_wait_list, waits.empty() ? 0 : to_word(waits.data())},
                                   {Param::event, to_word(&event)}});
    launch.forward();
    call.reached_driver = true;
    call.end_with(launch.status);
    if (launch.status != CL_SUCCESS) return nullptr;
    if (cl_event* out = call.event_out()) {
        driver.clRetainEvent(event);
        *out = event;
    }
    return OwnEvent(event);
}

/// Whoever waits for the launch may then overwrite or free its memory, and so has to wait for the reads too.
/// A marker would not do: on an out-of-order queue, PoCL 3 has it wait for every earlier command.
void replace_event(Call& call, cl_event last_read) {
    cl_event* out = call.event_out();
    if (out == nullptr || *out == last_read) return;
    driver.clRetainEvent(last_read);
    call.state<StandIn>(
        StandIn{OwnEvent(std::exchange(*out, last_read)),
                call.has(Param::work_dim) ? cl_uint{CL_COMMAND_NDRANGE_KERNEL} : CL_COMMAND_TASK});
}

}  // namespace

void take(Call& call, std::shared_ptr<const Sources> sources) {
    const Command& command = *call.command;
    const auto busy = channel::journal::busy_with(
        fmt::format("capturing a launch of '{:.100}'", command.launch->kernel->name));
    const Turn turn(command);
    backlog::collect();
    auto launch = std::make_unique<TakenLaunch>(command, std::move(sources));

    launch->before.take(*command.queue, launch->layout, call.list<cl_event>(Param::event_wait_list));
    std::vector<cl_event> reads = launch->before.events();
    if (turn.await(reads)) {
        launch->store_inputs();  // Now, since the kernel may crash the process.
        reads.clear();
    }
    const OwnEvent event = launch_after(call, std::move(reads));
    if (!event) return;

    launch->after.include(event.get());
    launch->after.take(*command.queue, launch->layout, std::array{event.get()});
    if (turn.await(launch->after.events())) return launch->store_results();
    replace_event(call, launch->after.events().back());
    backlog::add(std::move(launch));
}

void disguise_event(const Call& call) {
    const StandIn* stand_in = call.find_state<StandIn>();
    if (stand_in == nullptr) return;
    if (const auto given = find_object(*call.event_out())) given->state<StandIn>(*stand_in);
}

}  // namespace clarion::tools::capture
