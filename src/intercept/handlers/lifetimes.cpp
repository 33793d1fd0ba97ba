#include "intercept/handlers/handlers.hpp"
#include "intercept/mirror/mirror.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/tool.hpp"

namespace clarion::intercept {

namespace {

/// Forwards a call that ends in a capacity, an array and a count, and returns the handles that it wrote.
std::span<void*> forward_for_handles(Call& call) {
    const std::size_t last = call.function.parameters.size() - 1;
    auto* handles = from_word<void**>(call.arguments[last - 1]);
    auto* count = from_word<cl_uint*>(call.arguments[last]);
    cl_uint own_count = 0;
    if (count == nullptr && handles != nullptr) count = &own_count;
    call.substitute(call.function.parameters[last].parameter, count);
    if (!call.forward() || handles == nullptr) return {};
    return {handles, std::min(*count, from_word<cl_uint>(call.arguments[last - 2]))};
}

}  // namespace

std::shared_ptr<Object> mirror_result(Call& call, std::vector<std::shared_ptr<Object>> parents) {
    if (!call.created && call.function.result.form == Slot::Form::handle && call.result != 0) {
        call.created = mirror(call.function.result.object_type, from_word<void*>(call.result),
                              Tracking::counted, call.stack(), std::move(parents));
    }
    return call.created;
}

void get_devices(Call& call) {
    for (void* device : forward_for_handles(call)) known_object(ObjectType::device, device);
}

void create_sub_devices(Call& call) {
    for (void* device : forward_for_handles(call)) {
        mirror(ObjectType::device, device, Tracking::counted, call.stack());
    }
}

void create_context(Call& call) {
    if (!call.forward()) return;
    // PoCL names only the root of a sub-device when asked for a context's devices.
    std::vector<std::shared_ptr<Object>> devices;
    for (cl_device_id device : call.list<cl_device_id>(Param::devices)) {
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
    } else if (const auto& device = call.objects[call.index_of(Param::device)]) {
        mirror_result(call, {device});
    }
}

void create_image(Call& call) {
    const auto& parent = call.objects[call.index_of(Param::image_desc)];
    if (call.forward() && parent) mirror_result(call, {parent});
}

void create_kernels_in_program(Call& call) {
    for (void* kernel : forward_for_handles(call))
        mirror(ObjectType::kernel, kernel, Tracking::counted, call.stack());
}

void clone_kernel(Call& call) {
    if (!call.forward()) return;
    auto& clone = static_cast<Kernel&>(*mirror_result(call));
    const auto* original = call.object<Kernel>(Param::source_kernel);
    const auto lock = lock_objects();
    clone.arguments = original->arguments;
    clone.exec_info = original->exec_info;
    clone.extension = original->extension;
}

void retain_object(Call& call) {
    if (call.forward() && call.objects[0]) ++call.objects[0]->references;
}

void release_object(Call& call) {
    // The record goes first: once the driver has freed the object, another thread may be given its address.
    const auto& object = call.objects[0];
    if (object && !release_reference(object)) {
        notify(&Tool::bad_handle, call,
               BadHandle{object->handle, object->type, Verdict::unreferenced, object,
                         call.function.parameters[0].parameter});
    }
    if (call.forward() && object && object->references == 0) notify(&Tool::object_released, *object);
}

}  // namespace clarion::intercept
