#include <fmt/core.h>

#include "intercept/bypass.hpp"
#include "intercept/handlers.hpp"
#include "intercept/mirror.hpp"
#include "intercept/parameters.hpp"
#include "intercept/query.hpp"
#include "intercept/registry.hpp"
#include "intercept/screen.hpp"
#include "intercept/wording.hpp"
#include "intercept/writes.hpp"

namespace clarion::intercept {

namespace {

using Arguments = std::vector<KernelArgument>;

Fault unset_fault(const Kernel& kernel, const Arguments& arguments) {
    std::vector<std::string> unset;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (arguments[index].is_set) continue;
        unset.push_back(describe_parameter(kernel, index) +
                        (arguments[index].was_refused ? ", whose clSetKernelArg failed" : ""));
    }
    if (unset.empty()) return {};
    return {.kind = "arg-unset",
            .title = "unset argument",
            .cause = "no value was set for " + join(unset),
            .variant = join(unset)};
}

/// Refuses the launch if an argument is unset, or was released after it was set.
bool admit_arguments(Call& call, const Kernel& kernel, const Arguments& arguments) {
    if (const Fault fault = unset_fault(kernel, arguments)) {
        call.refuse(CL_INVALID_KERNEL_ARGS, fault);
        return false;
    }
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const auto& object = arguments[index].object;
        if (!object) continue;
        mark_used(*object);
        if (object->alive) continue;
        Fault fault = handle_fault({object->handle, object->type}, {Verdict::released, object},
                                   describe_parameter(kernel, index));
        fault.cause += "; setting an argument does not keep it alive";
        call.refuse(CL_INVALID_KERNEL_ARGS, fault);
        return false;
    }
    return true;
}

bool is_only_read(const Parameter& parameter, const Memory& memory) {
    const std::string_view type = parameter.type;
    if ((memory.flags & CL_MEM_READ_ONLY) != 0 || parameter.role == Parameter::Role::constant_pointer)
        return true;
    if (memory.is_image()) return type.find("write") == std::string_view::npos;
    return type.substr(0, type.find('*')).find("const ") != std::string_view::npos;
}

/// A mapping for writing bars every kernel. One for reading bars only those that write, which is certain
/// just where the kernel may do nothing else.
Fault mapped_fault(const Kernel& kernel, std::size_t index, Memory& memory) {
    Fault fault;
    const auto lock = lock_objects();
    for (const Mapping& mapping : memory.storage().mappings) {
        if (!mapping.extent.overlaps(memory.extent()) || !mapping.owner_is_alive()) continue;
        if (!mapping.for_writing && is_only_read(kernel.parameters[index], memory)) continue;
        const bool is_certain = mapping.for_writing || (memory.flags & CL_MEM_WRITE_ONLY) != 0;
        fault = {.title = fmt::format("launch on a mapped {}", memory.noun),
                 .cause = fmt::format("{} is {} that {} still mapped for {}; unmap it first{}",
                                      describe_parameter(kernel, index), describe_object(memory),
                                      mapping.memory == memory.handle ? "is" : "overlaps one",
                                      mapping.for_writing ? "writing" : "reading",
                                      is_certain ? "" : " if the kernel writes to it"),
                 .places = {{"mapped", mapping.mapped}},
                 .variant = std::to_string(index),
                 .is_note = !is_certain};
        if (is_certain) break;
    }
    return fault;
}

void check_mappings(Call& call, const Kernel& kernel, const Arguments& arguments) {
    // What counts is when the kernel starts, and a user event can put that after an unmap still to come.
    if (is_any_user_event_unset()) return;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        auto* memory = dynamic_cast<Memory*>(arguments[index].object.get());
        if (memory == nullptr) continue;
        if (const Fault fault = mapped_fault(kernel, index, *memory)) call.report_aside(fault);
    }
}

/// Checked beforehand, since PoCL aborts where it should fail the launch.
Fault local_memory_fault(const Kernel& kernel, const Arguments& arguments, cl_device_id device) {
    cl_ulong total = 0;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (kernel.parameters[index].role == Parameter::Role::local_pointer)
            total += arguments[index].value.size;
    }
    // A CPU's driver counts the kernel's own arrays exactly; others add a reserve, and fail the launch
    // themselves.
    if ((ask_device<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0) {
        const auto with_arrays =
            ask<cl_ulong>(driver.clGetKernelWorkGroupInfo, static_cast<cl_kernel>(kernel.handle), device,
                          CL_KERNEL_LOCAL_MEM_SIZE);
        total = std::max(total, with_arrays);
    }
    if (total == 0) return {};
    const auto limit = ask_device<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE);
    if (total <= limit) return {};
    return {.kind = "launch-size",
            .title = "too much local memory",
            .cause = fmt::format("the launch asks for {} bytes of local memory, but {} has {}", total,
                                 describe_device(device), limit)};
}

/// False where the driver is sure to refuse the range or the wait list.
bool read_range(const Call& call, Launch& launch) {
    static constexpr std::size_t one = 1;
    launch.wait_list = call.list<cl_event>("event_wait_list");
    launch.event = call.get<cl_event*>("event");
    if (call.has("work_dim")) {
        launch.dimensions = call.get<cl_uint>("work_dim");
        launch.offset = call.get<const std::size_t*>("global_work_offset");
        launch.global = call.get<const std::size_t*>("global_work_size");
        launch.local = call.get<const std::size_t*>("local_work_size");
    } else {
        launch.dimensions = 1;
        launch.global = launch.local = &one;
    }
    return launch.dimensions >= 1 && launch.dimensions <= 3 && launch.global != nullptr &&
           (call.get("num_events_in_wait_list") == 0) == (call.get("event_wait_list") == 0);
}

using GroupSize = std::array<std::size_t, 3>;

/// Left to choose, a driver may give the twin other groups than it would have given the program's kernel.
void keep_drivers_choice(Launch& launch, const Queue& queue, cl_kernel kernel, GroupSize& chosen) {
    const auto query = driver.clGetKernelWorkGroupInfo;
    launch.largest_group = ask<std::size_t>(query, kernel, queue.device, CL_KERNEL_WORK_GROUP_SIZE);
    // A required size holds for both. Naming it could make the driver take a launch that it would refuse.
    if (queue.suggest_group_size == nullptr ||
        ask<GroupSize>(query, kernel, queue.device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE)[0] != 0)
        return;
    constexpr GroupSize no_offset{};  // Rusticl refuses a null one.
    const std::size_t* offset = launch.offset != nullptr ? launch.offset : no_offset.data();
    const cl_int status = queue.suggest_group_size(launch.queue, kernel, launch.dimensions, offset,
                                                   launch.global, chosen.data());
    if (status == CL_SUCCESS && chosen[0] != 0) launch.local = chosen.data();
}

/// Empty where the layer knows all that the kernel was given.
std::string obstacle_to(const Kernel& kernel, const Arguments& arguments) {
    if (kernel.origin != Origin::created) return "its kernel was made by an extension function";
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (!arguments[index].extension.empty())
            return fmt::format("{} was set by {}", describe_parameter(kernel, index),
                               arguments[index].extension);
    }
    const auto lock = lock_objects();
    return kernel.extension.empty() ? "" : "its kernel was changed by " + kernel.extension;
}

LaunchOutcome try_twin(Call& call, const Queue& queue, const Kernel& kernel, Arguments& arguments) {
    const auto twin = kernel.code->twin_for(queue.device);
    if (!twin) return {.reason = "its program was made by an extension function"};
    const auto context = known_object(ObjectType::context, queue.context);
    Launch launch{
        .queue = static_cast<cl_command_queue>(queue.handle),
        .device = queue.device,
        .kernel = kernel.name,
        .context_has_svm = static_cast<Context&>(*context).has_svm || may_be_created_unseen(ObjectType::svm),
        .may_wait = may_wait_for_device(),
        .may_miss_writes = is_any_user_event_unset() || may_buffers_be_written_unseen(),
        .stack = call.stack(),
        .obstacle = obstacle_to(kernel, arguments),
        .expects_obstacles = are_unchecked_launches_expected()};
    if (!read_range(call, launch)) return {.reason = "its range or its wait list is not a valid one"};
    GroupSize chosen{};
    if (launch.local == nullptr)
        keep_drivers_choice(launch, queue, static_cast<cl_kernel>(kernel.handle), chosen);
    launch.arguments.reserve(arguments.size());
    for (KernelArgument& argument : arguments) launch.arguments.push_back(std::move(argument.value));
    if (const auto lock = lock_objects(); !kernel.exec_info.empty()) launch.exec_info = kernel.exec_info;
    return launch_twin(*twin, launch);
}

Arguments arguments_of(const Kernel& kernel) {
    const auto lock = lock_objects();
    return kernel.arguments;
}

}  // namespace

void launch_kernel(Call& call) {
    const auto* queue = call.object<Queue>("command_queue");
    const auto* kernel = call.object<Kernel>("kernel");
    if (queue == nullptr || kernel == nullptr) {
        call.forward();
        return;
    }
    Arguments arguments = arguments_of(*kernel);
    if (kernel->origin == Origin::created) {
        if (!admit_arguments(call, *kernel, arguments)) return;
        if (const Fault fault = local_memory_fault(*kernel, arguments, queue->device)) {
            call.refuse(CL_OUT_OF_RESOURCES, fault);
            return;
        }
        check_mappings(call, *kernel, arguments);
    }
    const LaunchOutcome outcome = try_twin(call, *queue, *kernel, arguments);
    if (outcome.queued) {
        call.is_done = true;
        // A program that waits only through callbacks must not pile up reports.
        static std::atomic<unsigned> launches = 0;
        if (++launches % 256 == 0) after_waiting();
    } else if (call.forward()) {
        journal::count_unchecked_launch(kernel->name, outcome.reason);
        for (const KernelArgument& argument : arguments_of(*kernel))
            note_unseen_writes(argument.object.get());
    }
}

}  // namespace clarion::intercept
