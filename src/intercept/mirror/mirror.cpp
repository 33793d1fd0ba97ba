#include "intercept/mirror/mirror.hpp"

#include "intercept/command_buffers/command_buffer.hpp"
#include "intercept/mirror/bypass.hpp"
#include "intercept/mirror/parameters.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/query.hpp"

namespace clarion::intercept {

namespace {

using Parents = std::vector<std::shared_ptr<Object>>;

std::shared_ptr<Object> describe_device(cl_device_id handle, Tracking tracking) {
    auto device = std::make_shared<Object>();
    if (tracking == Tracking::permanent) return device;
    device->noun = "sub-device";
    if (auto* parent = ask_device<cl_device_id>(handle, CL_DEVICE_PARENT_DEVICE)) {
        device->parents.push_back(known_object(ObjectType::device, parent));
    }
    return device;
}

std::shared_ptr<Object> describe_context(cl_context handle) {
    auto context = std::make_shared<Context>();
    context->context = handle;
    context->has_svm = shares_host_memory(handle);
    for (cl_device_id device : devices_of(handle)) {
        context->parents.push_back(known_object(ObjectType::device, device));
    }
    return context;
}

std::shared_ptr<Object> describe_queue(cl_command_queue handle) {
    auto queue = std::make_shared<Queue>();
    const auto query = driver.clGetCommandQueueInfo;
    queue->context = ask<cl_context>(query, handle, CL_QUEUE_CONTEXT);
    queue->device = ask<cl_device_id>(query, handle, CL_QUEUE_DEVICE);
    queue->properties = ask<cl_command_queue_properties>(query, handle, CL_QUEUE_PROPERTIES);
    return queue;
}

std::array<std::size_t, 3> pixels_of(cl_mem image, cl_mem_object_type shape) {
    const auto length = [&](cl_image_info axis) {
        return ask<std::size_t>(driver.clGetImageInfo, image, axis);
    };
    const std::size_t width = length(CL_IMAGE_WIDTH);
    switch (shape) {
        case CL_MEM_OBJECT_IMAGE1D_ARRAY: return {width, length(CL_IMAGE_ARRAY_SIZE), 1};
        case CL_MEM_OBJECT_IMAGE2D: return {width, length(CL_IMAGE_HEIGHT), 1};
        case CL_MEM_OBJECT_IMAGE2D_ARRAY:
            return {width, length(CL_IMAGE_HEIGHT), length(CL_IMAGE_ARRAY_SIZE)};
        case CL_MEM_OBJECT_IMAGE3D: return {width, length(CL_IMAGE_HEIGHT), length(CL_IMAGE_DEPTH)};
        default: return {width, 1, 1};
    }
}

void place_in_parent(Memory& memory, const std::shared_ptr<Memory>& parent) {
    constexpr cl_mem_flags kernel_access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
    if ((memory.flags & kernel_access) == 0) memory.flags |= parent->flags & kernel_access;
    memory.root = parent->root ? parent->root : parent;
    memory.offset = parent->offset;
    if (!memory.is_buffer()) return;
    memory.noun = "sub-buffer";
    memory.offset +=
        ask<std::size_t>(driver.clGetMemObjectInfo, static_cast<cl_mem>(memory.handle), CL_MEM_OFFSET);
}

std::shared_ptr<Object> describe_memory(cl_mem handle, const Parents& given) {
    auto memory = std::make_shared<Memory>();
    const auto query = driver.clGetMemObjectInfo;
    memory->handle = handle;
    memory->context = ask<cl_context>(query, handle, CL_MEM_CONTEXT);
    memory->shape = ask<cl_mem_object_type>(query, handle, CL_MEM_TYPE);
    memory->flags = ask<cl_mem_flags>(query, handle, CL_MEM_FLAGS);
    memory->size = ask<std::size_t>(query, handle, CL_MEM_SIZE);
    if (memory->is_image()) {
        memory->noun = "image";
        memory->pixels = pixels_of(handle, memory->shape);
        memory->pixel_size = ask<std::size_t>(driver.clGetImageInfo, handle, CL_IMAGE_ELEMENT_SIZE);
    } else if (memory->is_buffer()) {
        memory->noun = "buffer";
    } else {
        memory->noun = "pipe";
    }
    void* parent = given.empty() ? ask<cl_mem>(query, handle, CL_MEM_ASSOCIATED_MEMOBJECT) : given[0]->handle;
    if (parent != nullptr) {
        memory->parents.push_back(known_object(ObjectType::memory, parent));
        place_in_parent(*memory, std::static_pointer_cast<Memory>(memory->parents.back()));
    }
    return memory;
}

std::shared_ptr<Object> describe_sampler(cl_sampler handle) {
    auto sampler = std::make_shared<Object>();
    sampler->context = ask<cl_context>(driver.clGetSamplerInfo, handle, CL_SAMPLER_CONTEXT);
    return sampler;
}

std::shared_ptr<Object> describe_program(cl_program handle) {
    auto program = std::make_shared<Program>();
    program->context = ask<cl_context>(driver.clGetProgramInfo, handle, CL_PROGRAM_CONTEXT);
    return program;
}

std::shared_ptr<Object> describe_kernel(cl_kernel handle) {
    auto kernel = std::make_shared<Kernel>();
    auto* program = ask<cl_program>(driver.clGetKernelInfo, handle, CL_KERNEL_PROGRAM);
    if (program == nullptr) return kernel;
    kernel->parents.push_back(known_object(ObjectType::program, program));
    kernel->context = kernel->parents.back()->context;
    kernel->code = code_of(static_cast<Program&>(*kernel->parents.back()));
    kernel->name = ask_text(driver.clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME);
    kernel->parameters = parameters_of(handle, kernel->name, *kernel->code);
    kernel->arguments.resize(kernel->parameters.size());
    return kernel;
}

std::shared_ptr<Object> describe_event(cl_event handle) {
    auto event = std::make_shared<Event>();
    event->context = ask<cl_context>(driver.clGetEventInfo, handle, CL_EVENT_CONTEXT);
    if (auto* queue = ask<cl_command_queue>(driver.clGetEventInfo, handle, CL_EVENT_COMMAND_QUEUE)) {
        event->queue = std::static_pointer_cast<Queue>(known_object(ObjectType::queue, queue));
        event->parents.push_back(event->queue);
    }
    return event;
}

std::shared_ptr<Object> describe(ObjectType type, void* handle, Tracking tracking, const Parents& given) {
    switch (type) {
        case ObjectType::device: return describe_device(static_cast<cl_device_id>(handle), tracking);
        case ObjectType::context: return describe_context(static_cast<cl_context>(handle));
        case ObjectType::queue: return describe_queue(static_cast<cl_command_queue>(handle));
        case ObjectType::memory: return describe_memory(static_cast<cl_mem>(handle), given);
        case ObjectType::sampler: return describe_sampler(static_cast<cl_sampler>(handle));
        case ObjectType::program: return describe_program(static_cast<cl_program>(handle));
        case ObjectType::kernel: return describe_kernel(static_cast<cl_kernel>(handle));
        case ObjectType::event: return describe_event(static_cast<cl_event>(handle));
        case ObjectType::command_buffer: return std::make_shared<CommandBuffer>(given);
        default: return std::make_shared<Object>();
    }
}

void mirror_root_devices(cl_platform_id platform, cl_device_type type) {
    for (cl_device_id device : devices_of(platform, type)) known_object(ObjectType::device, device);
}

}  // namespace

std::shared_ptr<Object> mirror(ObjectType type, void* handle, Tracking tracking,
                               const channel::CallStack& created, Parents parents) {
    auto object = describe(type, handle, tracking, parents);
    object->type = type;
    object->handle = handle;
    object->tracking = tracking;
    object->created = created;
    if (*object->noun == '\0') object->noun = noun_of(type);
    if (object->context != nullptr && type != ObjectType::context) {
        parents.push_back(known_object(ObjectType::context, object->context));
    }
    object->parents.insert(object->parents.end(), parents.begin(), parents.end());
    add_object(object);
    return object;
}

void mirror_event(cl_event event, const std::shared_ptr<Queue>& queue, const channel::CallStack& created) {
    const auto record = std::make_shared<Event>();
    record->type = ObjectType::event;
    record->noun = noun_of(ObjectType::event);
    record->handle = event;
    record->context = queue->context;
    record->created = created;
    record->queue = queue;
    record->parents = {queue};
    add_object(record);
}

void mirror_allocation(Context& context, void* start, std::size_t size, const char* noun,
                       const channel::CallStack& created) {
    const auto allocation = std::make_shared<SvmAllocation>();
    allocation->type = ObjectType::svm;
    allocation->noun = noun;
    allocation->handle = start;
    allocation->context = context.context;
    allocation->created = created;
    allocation->size = size;
    add_object(allocation);
    context.has_svm = true;
}

std::shared_ptr<Object> known_object(ObjectType type, void* handle) {
    auto object = find_object(handle);
    if (object && object->alive && object->type == type) return object;
    const bool is_permanent =
        type == ObjectType::platform ||
        (type == ObjectType::device &&
         ask_device<cl_device_id>(static_cast<cl_device_id>(handle), CL_DEVICE_PARENT_DEVICE) == nullptr);
    return mirror(type, handle, is_permanent ? Tracking::permanent : Tracking::adopted);
}

void mirror_permanent_objects(ObjectType type) {
    cl_uint count = 0;
    if (driver.clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS) return;
    std::vector<cl_platform_id> platforms(count);
    if (driver.clGetPlatformIDs(count, platforms.data(), nullptr) != CL_SUCCESS) return;
    for (cl_platform_id platform : platforms) {
        known_object(ObjectType::platform, platform);
        if (type != ObjectType::device) continue;
        mirror_root_devices(platform, CL_DEVICE_TYPE_ALL);
        mirror_root_devices(platform, CL_DEVICE_TYPE_CUSTOM);
    }
}

const char* noun_of(ObjectType type) {
    constexpr std::array nouns{"platform", "device", "context", "queue",          "memory object", "sampler",
                               "program",  "kernel", "event",   "SVM allocation", "command buffer"};
    return nouns.at(static_cast<std::size_t>(type));
}

bool shares_host_memory(cl_context context) {
    for (cl_device_id device : devices_of(context)) {
        const auto abilities = ask_device<cl_device_svm_capabilities>(device, CL_DEVICE_SVM_CAPABILITIES);
        if ((abilities & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0) return true;
    }
    return false;
}

std::shared_ptr<SvmAllocation> find_svm_for_use(const void* address, cl_context context) {
    auto allocation = find_svm(address);
    const bool may_be_reused = allocation && !allocation->alive &&
                               (may_be_created_unseen(ObjectType::svm) || shares_host_memory(context));
    return may_be_reused ? nullptr : allocation;
}

}  // namespace clarion::intercept
