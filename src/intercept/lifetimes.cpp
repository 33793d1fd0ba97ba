#include <fmt/core.h>

#include "intercept/handlers.hpp"
#include "intercept/mirror.hpp"
#include "intercept/registry.hpp"
#include "intercept/screen.hpp"
#include "intercept/wording.hpp"
#include "intercept/writes.hpp"

namespace clarion::intercept {

namespace {

/// Forwards a call that ends in a capacity, an array and a count, and returns the handles that it wrote.
std::span<void*> forward_for_handles(Call& call) {
    const std::size_t last = call.function.parameters.size() - 1;
    auto* handles = from_word<void**>(call.arguments[last - 1]);
    const Word given = call.arguments[last];
    cl_uint own_count = 0;
    cl_uint* count = given == 0 && handles != nullptr ? &own_count : from_word<cl_uint*>(given);
    call.arguments[last] = to_word(count);
    const bool succeeded = call.forward();
    call.arguments[last] = given;
    if (!succeeded || handles == nullptr) return {};
    return {handles, std::min(*count, from_word<cl_uint>(call.arguments[last - 2]))};
}

}  // namespace

std::shared_ptr<Object> mirror_result(Call& call, std::vector<std::shared_ptr<Object>> parents) {
    if (!call.created && call.function.result.form == Slot::Form::handle && call.result != 0) {
        call.created = mirror(call.function.result.object_type, from_word<void*>(call.result),
                              Origin::created, call.stack(), std::move(parents));
    }
    return call.created;
}

void get_devices(Call& call) {
    for (void* device : forward_for_handles(call)) known_object(ObjectType::device, device);
}

void create_sub_devices(Call& call) {
    for (void* device : forward_for_handles(call)) {
        mirror(ObjectType::device, device, Origin::created, call.stack());
    }
}

void create_context(Call& call) {
    if (!call.forward()) return;
    // PoCL names only the root of a sub-device when asked for a context's devices.
    std::vector<std::shared_ptr<Object>> devices;
    for (cl_device_id device : call.list<cl_device_id>("devices")) {
        devices.push_back(known_object(ObjectType::device, device));
    }
    mirror_result(call, std::move(devices));
}

void create_queue(Call& call) {
    if (!call.forward()) return;
    // Asking again for a device's default queue gives the same one, retained.
    const auto earlier = std::dynamic_pointer_cast<Queue>(find_object(from_word<void*>(call.result)));
    if (earlier && (earlier->properties & CL_QUEUE_ON_DEVICE_DEFAULT) != 0) {
        ++earlier->references;
        call.created = earlier;
    } else if (const auto& device = call.objects[call.index_of("device")]) {
        mirror_result(call, {device});
    }
}

void create_image(Call& call) {
    const auto* description = call.get<const cl_image_desc*>("image_desc");
    const bool has_parent = description != nullptr && description->buffer != nullptr &&
                            (description->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER ||
                             description->image_type == CL_MEM_OBJECT_IMAGE2D);
    if (!has_parent) {
        call.forward();
        return;
    }
    const HandleUse use{description->buffer, ObjectType::memory, call.get<cl_context>("context")};
    const Screening parent = screen(use);
    if (parent.verdict != Verdict::usable) {
        call.refuse(CL_INVALID_IMAGE_DESCRIPTOR, handle_fault(use, parent, "image_desc->buffer"));
    } else if (call.forward()) {
        mirror_result(call, {parent.object});
        note_unseen_writes(parent.object.get());
    }
}

void create_kernels_in_program(Call& call) {
    for (void* kernel : forward_for_handles(call))
        mirror(ObjectType::kernel, kernel, Origin::created, call.stack());
}

void clone_kernel(Call& call) {
    if (!call.forward()) return;
    auto& clone = static_cast<Kernel&>(*mirror_result(call));
    const auto* original = call.object<Kernel>("source_kernel");
    const auto lock = lock_objects();
    clone.arguments = original->arguments;
    clone.exec_info = original->exec_info;
    clone.extension = original->extension;
}

void retain_object(Call& call) {
    if (call.forward() && call.objects[0]) ++call.objects[0]->references;
}

void release_object(Call& call) {
    // Clean-up code does this on purpose, as it would free(NULL).
    if (call.arguments[0] == 0) {
        if (!call.forward())
            call.report_failure(
                {.title = "release of a null handle", .cause = "it does nothing", .is_note = true});
        return;
    }
    // The record goes first: once the driver has freed the object, another thread may be given its address.
    const auto& object = call.objects[0];
    if (!object || release_reference(object)) {
        call.forward();
        return;
    }
    call.refuse(invalid_status(object->type),
                {.kind = "released-object",
                 .title = fmt::format("{} released too often", object->noun),
                 .cause = fmt::format("the program holds no reference to {}, which lives on only for the "
                                      "objects that use it",
                                      describe_object(*object)),
                 .places = places_of(*object)});
}

/// After the last release, the program has no way left to wait for the queue.
void release_queue(Call& call) {
    const auto* queue = call.object<Queue>("command_queue");
    release_object(call);
    if (queue == nullptr || queue->references > 0) return;
    may_wait_for_device() ? await_launches(static_cast<cl_command_queue>(queue->handle)) : after_waiting();
}

}  // namespace clarion::intercept
