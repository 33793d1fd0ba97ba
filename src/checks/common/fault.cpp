#include "checks/common/fault.hpp"

#include <fmt/core.h>

#include <cctype>

#include "base/status.hpp"
#include "channel/withdrawal.hpp"
#include "checks/common/wording.hpp"
#include "intercept/mirror/mirror.hpp"
#include "intercept/mirror/registry.hpp"

namespace clarion::checks::common {

using namespace intercept;

namespace {

/// A program that wraps OpenCL makes all its calls from a few places, so faults of one place are told apart
/// by their words. Numbers change from one turn of a loop to the next.
std::string without_numbers(std::string_view text) {
    std::string words;
    bool is_in_number = false;
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        is_in_number = std::isdigit(code) != 0 || (is_in_number && std::isalpha(code) != 0);
        if (!is_in_number) words += letter;
    }
    return words;
}

std::string kernel_of(const Call& call) {
    for (const auto& object : call.objects) {
        if (object && object->type == ObjectType::kernel) return static_cast<const Kernel&>(*object).name;
    }
    return {};
}

Recorded record(Call& call, const CallFault& fault, std::string message) {
    const bool is_launch = call.function.command == CommandType::launch;
    Recorded recorded{{.kind = fault.kind,
                       .is_note = fault.is_note,
                       .title = fault.title.empty() ? "failed call" : fault.title,
                       .kernel = kernel_of(call),
                       .line = fault.line,
                       .message = std::move(message),
                       .log = fault.log},
                      {{is_launch ? "launched" : "called", call.stack()}},
                      fmt::format("{} {} {} {}", call.function.name, call.status,
                                  without_numbers(fault.cause), fault.variant)};
    if (call.enqueued) recorded.places = {{"recorded", call.stack()}, {"enqueued", *call.enqueued}};
    recorded.places.insert(recorded.places.end(), fault.places.begin(), fault.places.end());
    // What Clarion's library asks of a device, to learn what it can do, is not the user's business.
    const bool is_own_probe = fault.is_note && call.stack().is_from_library && call.status != CL_SUCCESS;
    if (!is_own_probe) channel::journal::record(recorded.finding, recorded.places, recorded.variant);
    return recorded;
}

}  // namespace

void withdraw(Recorded recorded, std::string_view excuse) {
    recorded.finding.is_note = true;
    recorded.finding.message += fmt::format("; {}", excuse);
    channel::journal::record(recorded.finding, recorded.places,
                             fmt::format("{}{}", channel::withdrawal_prefix, recorded.variant));
}

void refuse(Call& call, cl_int status, const CallFault& fault) {
    call.end_with(status);
    call.is_explained = true;
    record(call, fault,
           fmt::format("{} was stopped{}: {}", call.function.name,
                       call.has_status() ? " with " + status_name(status) : "", fault.cause));
}

Recorded report_failure(Call& call, const CallFault& fault) {
    const std::string_view name = call.function.name;
    call.is_explained = true;
    return record(call, fault,
                  fault ? fmt::format("{} failed with {}: {}", name, status_name(call.status), fault.cause)
                        : base::describe_failure(call.status, name, describe_arguments(call)));
}

Recorded report(Call& call, const CallFault& fault) {
    call.is_explained = true;
    return report_aside(call, fault);
}

Recorded report_aside(Call& call, const CallFault& fault) {
    return record(call, fault, fmt::format("{}: {}", call.function.name, fault.cause));
}

std::vector<channel::HostPlace> places_of(const Object& object) {
    if (object.tracking != Tracking::counted) return {};
    std::vector<channel::HostPlace> places{{std::string(object.noun) + " created", object.created}};
    const auto lock = lock_objects();
    if (object.references == 0) places.push_back({"released", object.released});
    return places;
}

CallFault handle_fault(const BadHandle& bad, const std::string& subject) {
    CallFault fault{.kind = "released-object", .variant = subject};
    const std::string expected = with_article(noun_of(bad.expected));
    if (bad.verdict == Verdict::never_created) {
        fault.title = fmt::format("use of {} that was never created", expected);
        fault.cause = bad.handle == nullptr
                          ? fmt::format("{} should be {}, but is null", subject, expected)
                          : fmt::format("{} should be {}, but is {:#x}, which no call returned as one",
                                        subject, expected, to_word(bad.handle));
        return fault;
    }
    const Object& object = *bad.object;
    fault.places = places_of(object);
    if (bad.verdict == Verdict::released) {
        fault.title = fmt::format("use of a released {}", object.noun);
        fault.cause = fmt::format("{} is {} that was already released", subject, describe_object(object));
    } else if (bad.verdict == Verdict::wrong_type) {
        fault.title = "handle of the wrong type";
        fault.cause = fmt::format("{} should be {}, but is {}", subject, expected, describe_object(object));
    } else {
        fault.title = fmt::format("use of {} from another context", with_article(object.noun));
        fault.cause = fmt::format("{} is {} that belongs to another context than the call's other objects",
                                  subject, describe_object(object));
    }
    return fault;
}

cl_int invalid_status(ObjectType type) {
    constexpr cl_int invalid_command_buffer = -1138;  // Not every header has it.
    constexpr std::array statuses{CL_INVALID_PLATFORM,      CL_INVALID_DEVICE,     CL_INVALID_CONTEXT,
                                  CL_INVALID_COMMAND_QUEUE, CL_INVALID_MEM_OBJECT, CL_INVALID_SAMPLER,
                                  CL_INVALID_PROGRAM,       CL_INVALID_KERNEL,     CL_INVALID_EVENT,
                                  CL_INVALID_ARG_VALUE,     invalid_command_buffer};
    return statuses.at(static_cast<std::size_t>(type));
}

}  // namespace clarion::checks::common
