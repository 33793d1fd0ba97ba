#include "intercept/screen.hpp"

#include <fmt/core.h>

#include "intercept/bypass.hpp"
#include "intercept/handlers.hpp"
#include "intercept/mirror.hpp"
#include "intercept/registry.hpp"
#include "intercept/wording.hpp"

namespace clarion::intercept {

namespace {

Verdict judge(const HandleUse& use, const Object* object) {
    if (object == nullptr) return Verdict::never_created;
    if (object->type != use.type) return object->alive ? Verdict::wrong_type : Verdict::never_created;
    if (!object->alive) return Verdict::released;
    const bool is_foreign =
        use.context != nullptr && object->context != nullptr && object->context != use.context;
    return is_foreign ? Verdict::foreign : Verdict::usable;
}

cl_int refusal_for(const Call& call, const Slot& slot, Verdict verdict) {
    const bool is_command = call.function.name.starts_with("clEnqueue");
    if (verdict == Verdict::foreign && (is_command || slot.object_type == ObjectType::event)) {
        return CL_INVALID_CONTEXT;
    }
    return slot.name == "event_wait_list" ? CL_INVALID_EVENT_WAIT_LIST : invalid_status(slot.object_type);
}

/// `context` is that of the call's first object to have one. Null means that the call was refused.
std::shared_ptr<Object> admit(Call& call, const Slot& slot, void* handle, std::size_t position,
                              cl_context& context) {
    // A header lends only its text, and the specification asks nothing of its context.
    const HandleUse use{handle, slot.object_type, slot.name == "input_headers" ? nullptr : context};
    Screening screening = screen(use);
    if (screening.verdict == Verdict::usable) {
        if (context == nullptr) context = screening.object->context;
        return std::move(screening.object);
    }
    const std::string subject = slot.form == Slot::Form::handle ? fmt::format("'{}'", slot.name)
                                                                : fmt::format("{}[{}]", slot.name, position);
    Fault fault = handle_fault(use, screening, subject);
    fault.variant.clear();  // A list that is wrong in many places is one fault.
    if (screening.verdict == Verdict::released && call.function.name.starts_with("clRelease")) {
        fault.title = fmt::format("{} released too often", screening.object->noun);
    }
    call.refuse(refusal_for(call, slot, screening.verdict), fault);
    return nullptr;
}

bool admit_list(Call& call, std::size_t index, cl_context& context) {
    const Slot& slot = call.function.parameters[index];
    std::size_t position = 0;
    for (void* handle : call.handles(index)) {
        const auto object = admit(call, slot, handle, position++, context);
        if (!object) return false;
        if (object->type != ObjectType::event) continue;
        auto& event = static_cast<Event&>(*object);
        event.is_awaited = true;
        if (call.objects[0]) flush_queue_of(event, call.objects[0].get());
    }
    return true;
}

}  // namespace

Screening screen(const HandleUse& use) {
    auto object = find_object(use.handle);
    const Verdict verdict = judge(use, object.get());
    // An adopted object may have ended unseen too, and left its address to another.
    const bool is_unknown = verdict == Verdict::never_created || verdict == Verdict::released ||
                            (verdict == Verdict::wrong_type && object->origin == Origin::adopted);
    if (is_unknown && use.handle != nullptr) {
        if (may_be_created_unseen(use.type, use.handle)) {
            object = known_object(use.type, use.handle);
        } else if (use.type == ObjectType::platform || use.type == ObjectType::device) {
            mirror_permanent_objects(use.type);
            object = find_object(use.handle);
        }
    }
    if (object) mark_used(*object);
    return {judge(use, object.get()), object};
}

Fault handle_fault(const HandleUse& use, const Screening& screening, const std::string& subject) {
    Fault fault{.kind = "released-object", .variant = subject};
    const std::string expected = with_article(noun_of(use.type));
    if (screening.verdict == Verdict::never_created) {
        fault.title = fmt::format("use of {} that was never created", expected);
        fault.cause = use.handle == nullptr
                          ? fmt::format("{} should be {}, but is null", subject, expected)
                          : fmt::format("{} should be {}, but is {:#x}, which no call returned as one",
                                        subject, expected, to_word(use.handle));
        return fault;
    }
    const Object& object = *screening.object;
    fault.places = places_of(object);
    if (screening.verdict == Verdict::released) {
        fault.title = fmt::format("use of a released {}", object.noun);
        fault.cause = fmt::format("{} is {} that was already released", subject, describe_object(object));
    } else if (screening.verdict == Verdict::wrong_type) {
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
    constexpr std::array statuses{CL_INVALID_PLATFORM,      CL_INVALID_DEVICE,     CL_INVALID_CONTEXT,
                                  CL_INVALID_COMMAND_QUEUE, CL_INVALID_MEM_OBJECT, CL_INVALID_SAMPLER,
                                  CL_INVALID_PROGRAM,       CL_INVALID_KERNEL,     CL_INVALID_EVENT,
                                  CL_INVALID_ARG_VALUE};
    return statuses.at(static_cast<std::size_t>(type));
}

bool screen_handles(Call& call) {
    cl_context context = nullptr;
    for (std::size_t index = 0; index < call.function.parameters.size(); ++index) {
        const Slot& slot = call.function.parameters[index];
        if (slot.form == Slot::Form::handle && call.arguments[index] != 0) {
            call.objects[index] = admit(call, slot, from_word<void*>(call.arguments[index]), 0, context);
            if (!call.objects[index]) return false;
        } else if (slot.form == Slot::Form::handle_list && !admit_list(call, index, context)) {
            return false;
        }
    }
    return true;
}

}  // namespace clarion::intercept
