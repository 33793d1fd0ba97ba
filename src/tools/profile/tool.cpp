// `clarion profile`: logs the time of each call on the host, and of each kernel and transfer on the device.

#include "channel/clock.hpp"
#include "channel/event_log.hpp"
#include "intercept/mirror/registry.hpp"
#include "tools/profile/backlog.hpp"
#include "tools/profile/commands.hpp"
#include "tools/profile/contents.hpp"
#include "tools/profile/lines/counting.hpp"
#include "tools/profile/objects.hpp"
#include "tools/profile/queues.hpp"
#include "tools/profile/unfinished.hpp"

namespace clarion::tools::profile {

using namespace intercept;

namespace {

/// These are too many, and too quick, to be worth two readings of the clock.
bool is_trivial(Api api) {
    return api == Api::clSetKernelArg || api == Api::clSetKernelArgSVMPointer || api == Api::clRetainEvent ||
           api == Api::clReleaseEvent || api == Api::clGetEventInfo || api == Api::clGetEventProfilingInfo ||
           api == Api::clCreateUserEvent;
}

class Timer final : public Tool {
    void drivers_loaded(std::int64_t since) override {
        const std::int64_t end = channel::now();
        log_call(
            called(site_of("(loading drivers)", channel::CallStack::here(), Category::setup), since, end));
    }

    void before_call(Call& call) override { call.is_timed = !is_trivial(call.function.api); }

    void before_command(Call& call, const Command& command) override {
        if (is_work(command)) prepare_work(call, command);
    }

    void program_built(Call& call, const Build& build, Code& code) override {
        // One with a callback may have gone on after the driver returned.
        if (call.has(Param::pfn_notify) && call.get(Param::pfn_notify) != 0) call.ended = channel::now();
        note_build(build, code);
    }

    void after_call(Call& call) override {
        if (!call.is_timed || !call.reached_driver) return;
        if (call.status == CL_SUCCESS && call.command && is_work(*call.command))
            return log_work(call, *call.command);
        const Index number = log_plain_call(call);
        if (call.created && call.has(Param::host_ptr) && (call.get(Param::flags) & CL_MEM_COPY_HOST_PTR) != 0)
            contents::follow_creation(call, site_of(call.function.name, call.stack(), Category::transfers),
                                      number);
        if (call.command && call.command->type == CommandType::other && !call.listed.empty()) {
            // It may have handed memory to OpenGL.
            History::mark_all_used();
            call.command->queue->state<QueueUse>().hands_over = true;
        }
    }

    void unseen_command() override { History::mark_all_used(); }

    void unseen_launch(std::string_view /*kernel*/, std::string_view /*how*/) override {
        begin_log();
        channel::event_log::append(channel::profile::Unseen{});
    }

    void event_reached(Event& /*event*/, cl_int /*status*/) override { unfinished::callback_began(); }

    void host_waited() override {
        unfinished::host_waited();
        backlog::collect(backlog::Occasion::wait);
    }

    void object_released(Object& object) override {
        // An event would keep its queue and its context alive.
        if (object.type == ObjectType::queue || object.type == ObjectType::context)
            backlog::collect(backlog::Occasion::last_chance);
        if (object.type == ObjectType::memory && !object.alive) contents::give_up(object);
    }

    void at_exit() override {
        for (const auto& object : objects_held()) contents::give_up(*object);
    }
};

}  // namespace

void add_to(Tools& tools) {
    tools.push_back(make_queue_profiling());
    add_line_counting(tools);
    tools.push_back(std::make_unique<Timer>());
}

}  // namespace clarion::tools::profile
