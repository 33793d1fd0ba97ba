// The path of every call through the layer.

#include "channel/journal.hpp"
#include "intercept/handlers/handlers.hpp"
#include "intercept/mirror/mirror.hpp"
#include "intercept/source_fallback/rehearsal.hpp"
#include "intercept/source_fallback/source_fallback.hpp"
#include "intercept/tool.hpp"

namespace clarion::intercept {

namespace {

void give_tools_their_turn(Call& call) {
    for (const auto& tool : tools()) {
        if (!call.has_ended) tool->before_call(call);
        if (!call.has_ended && call.command) tool->before_command(call, *call.command);
    }
}

void announce_success(Call& call) {
    if (const auto created = mirror_result(call)) notify(&Tool::object_created, call, *created);
    if (!call.command) return;
    const auto* event = call.has(Param::event) ? call.get<cl_event*>(Param::event) : nullptr;
    if (event != nullptr && *event != nullptr)
        mirror_event(*event, std::static_pointer_cast<Queue>(call.objects[0]), call.stack());
    notify(&Tool::command_queued, call, *call.command);
}

const std::vector<Tool*>& followers_of_arguments() {
    static const auto* const followers = [] {
        auto* found = new std::vector<Tool*>;
        for (const auto& tool : tools()) {
            if (tool->follows_arguments()) found->push_back(tool.get());
        }
        return found;
    }();
    return *followers;
}

void run_setting(Call& call) {
    const std::vector<Tool*>& followers = followers_of_arguments();
    for (Tool* tool : followers) {
        if (!call.has_ended) tool->before_call(call);
    }
    if (!call.has_ended) call.function.handle(call);
    if (call.status != CL_SUCCESS) return notify(&Tool::after_call, call);
    for (Tool* tool : followers) tool->after_call(call);
}

void run(Call& call) {
    if (is_rehearsal) return answer_in_rehearsal(call);
    if (const std::optional<BadHandle> bad = resolve_handles(call)) {
        notify(&Tool::bad_handle, call, *bad);
        if (call.forward() && call.reached_driver) channel::journal::count_missed_call();
        return notify(&Tool::after_call, call);
    }
    if (call.function.api == Api::clSetKernelArg) return run_setting(call);
    if (call.function.command && call.objects[0]) call.command = decode_command(call, *call.function.command);
    give_tools_their_turn(call);
    if (!call.has_ended) call.function.handle(call);
    if (call.status == CL_SUCCESS) {
        announce_success(call);
    } else if (call.command && call.command->launch) {
        uncount_launch(*call.command->launch);
    }
    notify(&Tool::after_call, call);
    if (call.command && call.command->is_blocking) announce_wait();
}

void miss(Call& call, const char* reason) noexcept {
    channel::journal::count_missed_call();
    try {
        notify(&Tool::call_missed, call, reason);
    } catch (const std::exception&) {
        // With no memory left even for a note, the program's call still has to go on.
    }
}

}  // namespace

void pass_on(Call& call) {
    call.forward();
}

const Tools& tools() {
    static const Tools* const all = new Tools(make_tools());
    return *all;
}

Word dispatch(Call& call) {
    try {
        run(call);
    } catch (const std::exception& error) {
        miss(call, error.what());
    }
    call.forward();
    return call.result;
}

Word dispatch(const Function& function, const Call::Words& arguments) {
    Call call(function, arguments);
    return dispatch(call);
}

}  // namespace clarion::intercept
