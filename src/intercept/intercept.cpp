#include <fmt/core.h>

#include "intercept/call.hpp"
#include "intercept/explain.hpp"
#include "intercept/handlers.hpp"
#include "intercept/mirror.hpp"
#include "intercept/screen.hpp"

namespace clarion::intercept {

namespace {

void mirror_command_event(Call& call) {
    const auto& parameters = call.function.parameters;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        if (parameters[index].form != Slot::Form::event_out) continue;
        const auto* event = from_word<cl_event*>(call.arguments[index]);
        if (event == nullptr || *event == nullptr || !call.objects[0]) return;
        mirror_event(*event, std::static_pointer_cast<Queue>(call.objects[0]), call.stack());
    }
}

void run(Call& call) {
    if (!screen_handles(call)) return;
    if (call.function.handle != nullptr) {
        call.function.handle(call);
    } else {
        call.forward();
    }
    if (call.status == CL_SUCCESS) {
        mirror_result(call);
        mirror_command_event(call);
    } else if (!call.is_explained) {
        call.report_failure(explain_failure(call));
    }
}

void admit_defeat(Call& call, const char* reason) noexcept {
    journal::count_unchecked_call();
    try {
        call.report_aside({.title = "call not checked",
                           .cause = fmt::format("the checker itself failed ({})", reason),
                           .is_note = true});
    } catch (const std::exception&) {
        // With no memory left even for a note, the program's call still has to go on.
    }
}

}  // namespace

Word intercept(const Function& function, std::span<const Word> arguments) {
    Call call(function, arguments);
    try {
        run(call);
    } catch (const std::exception& error) {
        admit_defeat(call, error.what());
    }
    if (!call.is_done) call.forward();
    return call.result;
}

}  // namespace clarion::intercept
