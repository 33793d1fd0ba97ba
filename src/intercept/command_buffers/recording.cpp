#include <algorithm>
#include <cstring>
#include <numeric>

#include "intercept/command_buffers/command_buffer.hpp"
#include "intercept/command_buffers/revision.hpp"
#include "intercept/handlers/handlers.hpp"
#include "intercept/mirror/mirror.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/mirror/settings.hpp"
#include "intercept/query.hpp"
#include "intercept/tool.hpp"

namespace clarion::intercept {

namespace {

constexpr cl_ulong command_buffer_flags = 0x1293;
constexpr cl_ulong simultaneous_use = 1;

/// The program may release what it has recorded. SVM is not kept alive so.
void keep_alive(CommandBuffer& buffer, const std::shared_ptr<Object>& object) {
    if (object && object->type == ObjectType::memory) {
        buffer.references.push_back(
            retained(object->handle, driver.clRetainMemObject, driver.clReleaseMemObject));
    } else if (object && object->type == ObjectType::sampler) {
        buffer.references.push_back(
            retained(object->handle, driver.clRetainSampler, driver.clReleaseSampler));
    } else {
        return;
    }
    add_parent(buffer, object);
}

/// A kernel object of the layer's own, which keeps the arguments as they are now. Null if there can be none.
cl_kernel copy_kernel(CommandBuffer& buffer, const Kernel& original, const channel::CallStack& recorded) {
    auto lock = lock_objects();
    std::vector<KernelArgument> arguments = original.arguments;
    ExecInfo exec_info = original.exec_info;
    lock.unlock();
    const auto is_usable = [](const KernelArgument& argument) {
        return argument.form != KernelArgument::Form::unset && (!argument.object || argument.object->alive);
    };
    if (!unknown_settings(original, arguments).empty() || !std::ranges::all_of(arguments, is_usable))
        return nullptr;

    // OpenCL 1.2 has no clCloneKernel.
    auto* program =
        ask<cl_program>(driver.clGetKernelInfo, static_cast<cl_kernel>(original.handle), CL_KERNEL_PROGRAM);
    cl_kernel handle = driver.clCreateKernel(program, original.name.c_str(), nullptr);
    if (handle == nullptr) return nullptr;
    buffer.references.emplace_back(handle, driver.clReleaseKernel);
    if (apply_settings(handle, arguments, exec_info) != CL_SUCCESS) return nullptr;
    for (const KernelArgument& argument : arguments) keep_alive(buffer, argument.object);

    const auto copy =
        std::static_pointer_cast<Kernel>(mirror(ObjectType::kernel, handle, Tracking::counted, recorded));
    add_parent(buffer, copy);
    release_reference(copy);
    lock.lock();
    copy->arguments.swap(arguments);
    copy->exec_info.swap(exec_info);
    return handle;
}

/// How many bytes the driver reads through that parameter during the call.
std::size_t size_of_array(const Call& call, Param parameter) {
    switch (parameter) {
        case Param::origin:
        case Param::src_origin:
        case Param::dst_origin:
        case Param::region: return 3 * sizeof(std::size_t);
        case Param::global_work_offset:
        case Param::global_work_size:
        case Param::local_work_size: return call.get(Param::work_dim) * sizeof(std::size_t);
        case Param::pattern: return call.get(Param::pattern_size);
        case Param::fill_color: {
            const auto format =
                ask<cl_image_format>(driver.clGetImageInfo, call.get<cl_mem>(Param::image), CL_IMAGE_FORMAT);
            return format.image_channel_order == CL_DEPTH ? sizeof(cl_float) : sizeof(cl_float4);
        }
        default: return 0;
    }
}

void copy_arguments(RecordedCommand& command, const Call& call) {
    for (std::size_t index = 0; index < command.function.parameters.size(); ++index) {
        const Param parameter = command.function.parameters[index].parameter;
        if (!call.has(parameter) || call.get(parameter) == 0) continue;
        command.arguments[index] = call.get(parameter);
        if (const std::size_t size = size_of_array(call, parameter)) {
            auto& array = command.arrays.emplace_back((size + sizeof(std::size_t) - 1) / sizeof(std::size_t));
            command.arguments[index] =
                to_word(std::memcpy(array.data(), call.get<const void*>(parameter), size));
        }
    }
}

/// Gives the command that is to be added next its place among the others.
std::vector<std::size_t> place_in_order(CommandBuffer& buffer, const Call& call) {
    const std::size_t position = buffer.commands.size();
    const bool is_barrier = call.function.api == Api::clCommandBarrierWithWaitListKHR;
    const auto points = call.list<cl_uint>(Param::sync_point_wait_list);
    std::vector<std::size_t> earlier;
    if (is_barrier && points.empty()) {
        earlier.resize(position);
        std::iota(earlier.begin(), earlier.end(), 0);
    } else if (buffer.last_barrier) {
        earlier.push_back(*buffer.last_barrier);
    }
    for (const cl_uint point : points) {
        if (const auto found = buffer.sync_points.find(point); found != buffer.sync_points.end()) {
            earlier.push_back(found->second);
        } else {
            buffer.obstacle = "that waits for a sync point which no call returned";
        }
    }
    if (const auto* point = call.get<const cl_uint*>(Param::sync_point))
        buffer.sync_points[*point] = position;
    if (is_barrier) buffer.last_barrier = position;
    return earlier;
}

}  // namespace

CommandBuffer::CommandBuffer(const std::vector<std::shared_ptr<Object>>& queues) {
    if (queues.empty()) {
        obstacle = "that an extension function made";
        kernel_names.emplace_back();
        return;
    }
    queue = std::static_pointer_cast<Queue>(queues.front());
    context = queue->context;
    if (std::ranges::none_of(tools(), &Tool::needs_recorded_commands)) {
        obstacle = "that no tool looks into";
    } else if (queues.size() > 1) {
        obstacle = "with several queues";
    } else {
        has_pending_state = CommandBufferRevision::of(queue->device).has_pending_state();
        references.push_back(
            retained(queue->handle, driver.clRetainCommandQueue, driver.clReleaseCommandQueue));
    }
}

void CommandBuffer::give_up(std::string why) {
    const std::lock_guard lock(mutex);
    if (obstacle.empty()) obstacle = std::move(why);
}

void create_command_buffer(Call& call) {
    if (!call.forward()) return;
    auto& buffer = static_cast<CommandBuffer&>(*mirror_result(call, call.listed));
    for (const auto* list = call.get<const cl_ulong*>(Param::properties); list != nullptr && *list != 0;
         list += 2)
        buffer.is_simultaneous |= list[0] == command_buffer_flags && (list[1] & simultaneous_use) != 0;
}

void finalize_command_buffer(Call& call) {
    auto* buffer = call.object<CommandBuffer>(Param::command_buffer);
    if (!call.forward() || buffer == nullptr) return;
    const std::lock_guard lock(buffer->mutex);
    buffer->is_finalized = true;
}

void record_command(Call& call) {
    auto* buffer = call.object<CommandBuffer>(Param::command_buffer);
    if (!call.forward() || buffer == nullptr) return;
    const auto* kernel = call.has(Param::kernel) ? call.object<Kernel>(Param::kernel) : nullptr;
    const std::lock_guard lock(buffer->mutex);
    if (kernel != nullptr) buffer->kernel_names.push_back(kernel->name);
    if (!buffer->obstacle.empty()) return;

    RecordedCommand command{.function = *call.function.recorded,
                            .waits_for = place_in_order(*buffer, call),
                            .recorded = call.stack()};
    copy_arguments(command, call);
    for (const auto& object : call.objects) keep_alive(*buffer, object);
    if (kernel != nullptr) {
        cl_kernel copy = copy_kernel(*buffer, *kernel, call.stack());
        if (copy == nullptr)
            buffer->obstacle = "where the arguments of '" + kernel->name + "' are not all known";
        command.arguments[command.function.positions[static_cast<std::size_t>(Param::kernel)]] =
            to_word(copy);
    }
    buffer->commands.push_back(std::move(command));
}

}  // namespace clarion::intercept
