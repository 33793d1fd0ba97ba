#include "instrumented/tool.hpp"

#include <fmt/core.h>

#include "channel/journal.hpp"
#include "instrumented/program.hpp"
#include "intercept/mirror/bypass.hpp"
#include "intercept/mirror/mirror.hpp"
#include "intercept/mirror/parameters.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/query.hpp"
#include "intercept/waiting.hpp"

namespace clarion::instrumented {

using namespace intercept;
using check::Argument;
using check::Launch;
using check::LaunchOutcome;
using check::TwinContext;
using check::TwinProgram;

namespace {

/// The instrumented programs of one Code, by device. The latest comes first.
struct Builds {
    std::vector<std::pair<cl_device_id, std::shared_ptr<TwinProgram>>> programs;

    void set(const std::vector<cl_device_id>& devices, const std::shared_ptr<TwinProgram>& program) {
        for (cl_device_id device : devices) {
            std::erase_if(programs, [&](const auto& entry) { return entry.first == device; });
            programs.emplace(programs.begin(), device, program);
        }
    }
};

/// Null before the first build.
std::shared_ptr<TwinProgram> program_for(const Code& code, cl_device_id device) {
    const auto& programs = code.state<Builds>().programs;
    for (const auto& [built_for, program] : programs) {
        if (built_for == device) return program;
    }
    return programs.empty() ? nullptr : programs.front().second;
}

std::shared_ptr<TwinContext> context_for(cl_context handle) {
    return known_object(ObjectType::context, handle)
        ->state<std::shared_ptr<TwinContext>>(check::make_twin_context(handle));
}

/// Null where the build leaves it as it was.
std::shared_ptr<TwinProgram> instrument(const Build& build, const Code& code) {
    using Step = Build::Step;
    switch (build.step) {
        case Step::from_il: return check::no_twin("its program came as SPIR-V, with no source");
        case Step::built_in: return check::no_twin("it is built into the device");
        case Step::from_binaries:
            return twin_of_binaries(context_for(build.context), build.devices, build.binaries);
        case Step::link: break;
        default:
            if (!code.has_source) return nullptr;
            return twin_of_source(context_for(build.context), build.devices,
                                  {code.source, build.options, build.headers, build.step == Step::compile});
    }
    std::vector<std::shared_ptr<TwinProgram>> inputs;
    for (const auto& input : build.inputs) {
        const auto program = program_for(*input, build.devices.empty() ? nullptr : build.devices[0]);
        inputs.push_back(program ? program
                                 : check::no_twin("part of its program was made by an extension function"));
    }
    return twin_of_link(context_for(build.context), build.devices, build.options, inputs);
}

void add_signatures(Code& code, const TwinProgram& program) {
    if (program.recipes().empty()) {
        if (program.fallback) add_signatures(code, *program.fallback);
        return;
    }
    for (const auto& unit : program.recipes().begin()->second.units) {
        for (const auto& [name, facts] : unit.kernels) code.signatures.emplace(name, facts.signature);
    }
}

/// For a clGetProgramInfo that gave the binaries.
void remember_binaries(const Call& call) {
    const auto* binaries = call.get<const char* const*>(Param::param_value);
    if (binaries == nullptr) return;
    auto* handle = call.get<cl_program>(Param::program);
    const auto code = code_of(*call.object<Program>(Param::program));
    const std::vector<cl_device_id> devices = devices_of(handle);
    const auto sizes = ask_list<std::size_t>(driver.clGetProgramInfo, handle, CL_PROGRAM_BINARY_SIZES);
    const std::size_t count =
        std::min({devices.size(), sizes.size(), call.get(Param::param_value_size) / sizeof(char*)});
    for (std::size_t index = 0; index < count; ++index) {
        const auto program = program_for(*code, devices[index]);
        if (program && binaries[index] != nullptr && sizes[index] != 0)
            remember_binary(*program, devices[index], {binaries[index], sizes[index]});
    }
}

Argument argument_of(const KernelArgument& given) {
    using Form = KernelArgument::Form;
    Argument argument{.form = given.form == Form::local_memory  ? Argument::Form::local_memory
                              : given.form == Form::svm_pointer ? Argument::Form::svm_pointer
                                                                : Argument::Form::bytes,
                      .bytes = given.bytes,
                      .svm_pointer = given.svm_pointer,
                      .size = given.local_size};
    if (auto* memory = dynamic_cast<Memory*>(given.object.get())) {
        argument.size = memory->size;
        argument.read_only = (memory->flags & CL_MEM_READ_ONLY) != 0;
        argument.is_sub_buffer = memory->is_buffer() && memory->root;
        argument.created = memory->created;
        argument.storage = memory->storage().handle;
        argument.storage_offset = memory->offset;
        using History = std::shared_ptr<check::WriteHistory>;
        if (const History* history = memory->find_state<History>()) {
            argument.history = *history;
        } else if (memory->is_buffer()) {
            argument.history = memory->state<History>(check::make_write_history());
        }
        if (const auto* written = memory->storage().find_state<std::shared_ptr<check::WrittenBytes>>())
            argument.written = *written;
    } else if (const auto* allocation = dynamic_cast<const SvmAllocation*>(given.object.get())) {
        argument.size = allocation->size;
        argument.svm_offset = to_word(given.svm_pointer) - to_word(allocation->handle);
        argument.created = allocation->created;
        argument.storage = allocation->handle;
    }
    return argument;
}

/// A queue's clGetKernelSuggestedLocalWorkSizeKHR; null where the driver has none.
struct GroupSizeQuery {
    explicit GroupSizeQuery(cl_device_id device) {
        if (ask_text(driver.clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS)
                .find("cl_khr_suggested_local_work_size") == std::string::npos)
            return;
        suggest = reinterpret_cast<clGetKernelSuggestedLocalWorkSizeKHR_fn>(
            driver.clGetExtensionFunctionAddressForPlatform(
                ask_device<cl_platform_id>(device, CL_DEVICE_PLATFORM),
                "clGetKernelSuggestedLocalWorkSizeKHR"));
    }

    clGetKernelSuggestedLocalWorkSizeKHR_fn suggest = nullptr;
};

using GroupSize = std::array<std::size_t, 3>;

/// Left to choose, a driver may give the instrumented kernel other groups than it would have given the
/// program's kernel.
void keep_drivers_choice(Launch& launch, const Queue& queue, cl_kernel kernel, GroupSize& chosen) {
    const auto query = driver.clGetKernelWorkGroupInfo;
    launch.largest_group = ask<std::size_t>(query, kernel, queue.device, CL_KERNEL_WORK_GROUP_SIZE);
    const auto suggest = queue.state<GroupSizeQuery>(queue.device).suggest;
    // A required size holds for both. Naming it could make the driver take a launch that it would refuse.
    if (suggest == nullptr ||
        ask<GroupSize>(query, kernel, queue.device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE)[0] != 0)
        return;
    constexpr GroupSize no_offset{};  // Rusticl refuses a null one.
    const std::size_t* offset = launch.offset != nullptr ? launch.offset : no_offset.data();
    const cl_int status =
        suggest(launch.queue, kernel, launch.dimensions, offset, launch.global, chosen.data());
    if (status == CL_SUCCESS && chosen[0] != 0) launch.local = chosen.data();
}

/// Empty where the layer knows all that the kernel was given.
std::string obstacle_to(const Kernel& kernel, const std::vector<KernelArgument>& arguments) {
    if (kernel.tracking != Tracking::counted) return "its kernel was made by an extension function";
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (!arguments[index].extension.empty())
            return fmt::format("{} was set by {}", describe_parameter(kernel, index),
                               arguments[index].extension);
    }
    const auto lock = lock_objects();
    return kernel.extension.empty() ? "" : "its kernel was changed by " + kernel.extension;
}

LaunchOutcome launch_instead(Call& call, const Queue& queue, const intercept::Launch& given) {
    const Kernel& kernel = *given.kernel;
    const auto program = program_for(*kernel.code, queue.device);
    if (!program) return {.reason = "its program was made by an extension function"};
    if (given.dimensions < 1 || given.dimensions > 3 || given.global == nullptr ||
        (call.get(Param::num_events_in_wait_list) == 0) != (call.get(Param::event_wait_list) == 0))
        return {.reason = "its range or its wait list is not a valid one"};
    const auto context = known_object(ObjectType::context, queue.context);
    Launch launch{
        .queue = static_cast<cl_command_queue>(queue.handle),
        .device = queue.device,
        .kernel = kernel.name,
        .dimensions = given.dimensions,
        .offset = given.offset,
        .global = given.global,
        .local = given.local,
        .wait_list = call.list<cl_event>(Param::event_wait_list),
        .event = call.event_out(),
        .context_has_svm = static_cast<Context&>(*context).has_svm || may_be_created_unseen(ObjectType::svm),
        .may_wait = may_wait_for_device(),
        .may_miss_writes = is_any_user_event_unset() || may_buffers_be_written_unseen(),
        .stack = call.stack(),
        .obstacle = obstacle_to(kernel, given.arguments),
        .expects_obstacles = are_unseen_launches_expected()};
    GroupSize chosen{};
    if (launch.local == nullptr)
        keep_drivers_choice(launch, queue, static_cast<cl_kernel>(kernel.handle), chosen);
    launch.arguments.reserve(given.arguments.size());
    for (const KernelArgument& argument : given.arguments) launch.arguments.push_back(argument_of(argument));
    if (const auto lock = lock_objects(); !kernel.exec_info.empty()) launch.exec_info = kernel.exec_info;
    return launch_twin(*program, launch);
}

/// The program need not flush the queues of a wait list until it waits, but this tool may wait earlier.
void flush_other_queues(const Command& command) {
    for (const auto& event : command.wait_list) {
        // The last release of a queue flushes it.
        if (event->queue && event->queue.get() != command.queue && event->queue->references > 0)
            driver.clFlush(static_cast<cl_command_queue>(event->queue->handle));
    }
}

class Instrumentation final : public Tool {
    void program_built(Call& /*call*/, const Build& build, Code& code) override {
        auto& builds = code.state<Builds>();
        if (build.step == Build::Step::build || build.step == Build::Step::compile)
            builds = build.inputs.front()->state<Builds>();
        if (const auto program = code.build_failed ? nullptr : instrument(build, code))
            builds.set(build.devices, program);
        if (!builds.programs.empty()) add_signatures(code, *builds.programs.front().second);
    }

    void after_call(Call& call) override {
        if (call.function.api == Api::clGetProgramInfo && call.status == CL_SUCCESS && call.objects[0] &&
            call.get(Param::param_name) == CL_PROGRAM_BINARIES)
            remember_binaries(call);
    }

    void before_command(Call& call, const Command& command) override {
        flush_other_queues(command);
        if (!command.launch) return;
        const LaunchOutcome outcome = launch_instead(call, *command.queue, *command.launch);
        if (outcome.queued) {
            call.end_with(CL_SUCCESS);
            // A program that waits only through callbacks must not pile up reports.
            if (++launches_ % 256 == 0 && !is_in_callback()) host_waited();
        } else if (call.forward()) {
            unseen_launch(command.launch->kernel->name, outcome.reason);
        }
    }

    void command_queued(Call& /*call*/, const Command& command) override {
        if (command.type == CommandType::native_kernel)
            unseen_launch("", "it is a native kernel, which runs the host's code");
    }

    void unseen_launch(std::string_view kernel, std::string_view how) override {
        channel::journal::count_unchecked_launch(kernel, how);
    }

    void host_waited() override { check::collect_finished_launches(); }

    /// After the last release of a queue, the program has no way left to wait for it.
    void object_released(Object& object) override {
        if (object.type != ObjectType::queue) return;
        if (may_wait_for_device()) {
            check::await_launches(static_cast<cl_command_queue>(object.handle));
        } else if (!is_in_callback()) {
            host_waited();
        }
    }

    std::atomic<unsigned> launches_ = 0;
};

}  // namespace

std::unique_ptr<Tool> make_tool() {
    return std::make_unique<Instrumentation>();
}

}  // namespace clarion::instrumented
