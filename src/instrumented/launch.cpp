#include "instrumented/launch.hpp"

#include <algorithm>

#include "instrumented/batch.hpp"
#include "intercept/mirror/bypass.hpp"
#include "intercept/mirror/mirror.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/mirror/settings.hpp"
#include "intercept/waiting.hpp"

namespace clarion::instrumented {

namespace {

using intercept::Call;
using intercept::ExecInfo;
using intercept::KernelArgument;
using intercept::Param;

/// Most faults show at once, and a program may crash before it ever waits.
constexpr unsigned launches_examined_at_once = 8;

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

/// Left to choose, a driver may give the instrumented kernel other groups than it would have given the
/// program's.
void keep_drivers_choice(Launch& launch, const intercept::Queue& queue, cl_kernel own) {
    using Sizes = decltype(Launch::local);
    const auto suggest = queue.state<GroupSizeQuery>(queue.device).suggest;
    // A required size holds for both. Naming it could make the driver take a launch that it would refuse.
    if (suggest == nullptr || ask<Sizes>(driver.clGetKernelWorkGroupInfo, own, queue.device,
                                         CL_KERNEL_COMPILE_WORK_GROUP_SIZE)[0] != 0)
        return;
    Sizes chosen{1, 1, 1};
    // Rusticl refuses a null offset.
    const cl_int status =
        suggest(static_cast<cl_command_queue>(queue.handle), own, static_cast<cl_uint>(launch.dimensions),
                launch.offset.data(), launch.global.data(), chosen.data());
    if (status == CL_SUCCESS && chosen[0] != 0) launch.local = chosen;
}

/// Throws Uncheckable unless the layer knows all that the kernel was given.
ExecInfo exec_info_of(const intercept::Launch& given) {
    if (const std::string unknown = unknown_settings(*given.kernel, given.arguments); !unknown.empty())
        throw Uncheckable(unknown);
    const auto lock = intercept::lock_objects();
    return given.kernel->exec_info;
}

const rewrite::KernelFacts& facts_of(const rewrite::Recipe& recipe, const std::string& kernel) {
    for (const rewrite::Unit& unit : recipe.units) {
        if (const auto found = unit.kernels.find(kernel); found != unit.kernels.end()) return found->second;
    }
    throw Uncheckable("the rewriter found no such kernel in its program");
}

bool is_svm(const KernelArgument& argument) {
    return argument.form == KernelArgument::Form::svm_pointer;
}

/// The checks take registers, which can leave too few for a work-group that the program's own kernel fits.
Kernel& kernel_for(Program& program, const Launch& launch, const intercept::Launch& given,
                   const ExecInfo& exec_info) {
    // What a kernel object does not forget: NVIDIA's refuses a buffer where it once had an SVM pointer.
    std::string usage;
    for (const KernelArgument& argument : launch.arguments)
        usage += argument.usm_setter != nullptr ? 'u' : is_svm(argument) ? 's' : '-';
    for (const auto& setting : exec_info) usage += std::to_string(setting.first);

    const bool is_only_build = program.has_variables();
    Variant variant;
    for (const Plugin& plugin : program.plugins().plugins) {
        if (plugin.definitions)
            variant.definitions = std::move(variant.definitions) + plugin.definitions(launch, is_only_build);
    }
    const auto built_for = [&](std::size_t group_size) -> Kernel& {
        variant.group_size = group_size;
        return program.kernel(launch.device, launch.kernel, usage, variant);
    };
    const auto device_limit = [&] {
        return ask_device<std::size_t>(launch.device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    };
    if (is_only_build) return built_for(device_limit());

    Kernel& kernel = built_for(0);
    const std::size_t group_size =
        launch.local[0] != 0
            ? launch.local[0] * launch.local[1] * launch.local[2]
            : ask<std::size_t>(driver.clGetKernelWorkGroupInfo, static_cast<cl_kernel>(given.kernel->handle),
                               launch.device, CL_KERNEL_WORK_GROUP_SIZE);
    return group_size > kernel.largest_group && group_size <= device_limit() ? built_for(group_size) : kernel;
}

Owned<cl_event> enqueue(cl_command_queue queue, cl_kernel kernel, const Launch& launch,
                        const intercept::Launch& given, const Setup& setup, bool gives_event) {
    const std::size_t* local =
        given.local == nullptr && launch.local[0] != 0 ? launch.local.data() : given.local;
    cl_event event = nullptr;
    require(driver.clEnqueueNDRangeKernel(queue, kernel, given.dimensions, given.offset, given.global, local,
                                          static_cast<cl_uint>(setup.wait_list.size()),
                                          setup.wait_list.empty() ? nullptr : setup.wait_list.data(),
                                          gives_event ? &event : nullptr),
            "clEnqueueNDRangeKernel");
    return Owned<cl_event>(event);
}

/// Whether the launch may wait, fail or take long by itself, so that a marker behind it would say too little.
bool stands_out(const Kernel& kernel, const Launch& launch, const Setup& setup) {
    return kernel.was_slow || !setup.wait_list.empty() || setup.context_has_svm ||
           launch.may_follow_unseen_writes || intercept::unseen().commands;
}

/// Throws Uncheckable, and then leaves the batch's launches as they were.
void add_launch(Batch& batch, const Call& call, Launch&& launch, const ExecInfo& exec_info, Setup& setup,
                bool is_due) {
    Kernel& kernel = *batch.kernel;
    if (!batch.report.memory)
        batch.report = launch.context->take_report(
            sizeof(ReportHead) + batch.program->count_tallies(*launch.recipe) * sizeof(Tally));
    setup.bind("report", batch.report.memory.get());
    setup.bind("launch", static_cast<cl_uint>(batch.launches.size()));

    const std::lock_guard lock(kernel.mutex);
    kernel.arguments.update(kernel.handle.get(), launch, exec_info, setup);
    launch.mark = channel::journal::open_launch(launch.kernel, launch.stack);
    cl_event event = nullptr;
    const auto queue_it = [&](bool gives_event) {
        Owned<cl_event> own =
            enqueue(batch.queue, kernel.handle.get(), launch, *call.command->launch, setup, gives_event);
        event = own.get();
        return own;
    };
    const bool needs_event =
        is_due || call.event_out() != nullptr || batch.launches.empty() || stands_out(kernel, launch, setup);
    Series* series = Series::of(*call.command->queue);
    batch.endings.push_back(series != nullptr ? series->add(needs_event, queue_it)
                                              : std::make_shared<Ending>(queue_it(true)));
    channel::journal::count_open_launches(1);
    batch.launches.push_back(std::move(launch));
    if (call.event_out() == nullptr) return;
    driver.clRetainEvent(event);
    *call.event_out() = event;
}

/// Throws Uncheckable, and then has queued nothing.
void queue_launch(Program& program, Call& call, std::vector<channel::Omission> omissions) {
    const intercept::Queue& queue = *call.command->queue;
    const ExecInfo exec_info = exec_info_of(*call.command->launch);
    Launch launch = describe_launch(program, call);
    launch.omissions = std::move(omissions);
    Kernel& kernel = kernel_for(program, launch, *call.command->launch, exec_info);
    // With shared virtual memory, a kernel may be waiting for the very thread that launched it.
    const std::chrono::seconds patience(std::ranges::any_of(launch.arguments, is_svm) ? 2 : 20);

    const auto context = intercept::known_object(intercept::ObjectType::context, queue.context);
    const auto events = call.list<cl_event>(Param::event_wait_list);
    Setup setup{.is_first = kernel.launches == 0,
                .context_has_svm = static_cast<intercept::Context&>(*context).has_svm || !exec_info.empty() ||
                                   may_be_created_unseen(intercept::ObjectType::svm),
                .wait_list = {events.begin(), events.end()}};
    setup.bindings.reserve(launch.facts->hidden.size());
    for (const Plugin& plugin : program.plugins().plugins) {
        if (plugin.prepare) plugin.prepare(launch, setup);
    }

    const bool is_due =
        (kernel.launches < launches_examined_at_once && !launch.is_left_running) || setup.runs_alone;
    auto* handle = static_cast<cl_command_queue>(queue.handle);
    std::unique_ptr<Batch> batch = setup.runs_alone ? nullptr : take_back(kernel, handle);
    if (!batch) batch = std::make_unique<Batch>(Batch{program.shared_from_this(), &kernel, handle});
    try {
        add_launch(*batch, call, std::move(launch), exec_info, setup, is_due);
    } catch (const Uncheckable&) {
        if (!batch->launches.empty()) set_aside(std::move(batch));
        throw;
    }
    program.note_launch();
    batch->is_closed = setup.runs_alone || batch->launches.size() == Batch::max_launches;

    ++kernel.launches;
    if (is_due && intercept::may_wait_for_device()) {
        finish_unless_slow(std::move(batch), patience);
    } else {
        set_aside(std::move(batch));
    }
}

std::optional<std::string> try_to_queue(Program& program, Call& call,
                                        std::vector<channel::Omission> omissions) {
    try {
        queue_launch(program, call, std::move(omissions));
        return std::nullopt;
    } catch (const Uncheckable& obstacle) {
        program.note_launch_elsewhere();
        std::string reason = obstacle.what();
        if (program.holds_values())
            reason +=
                "; its results may be wrong, since it did not see the program-scope variables of the checked "
                "launches";
        return reason;
    }
}

}  // namespace

bool is_well_formed(const Call& call) {
    const intercept::Launch& given = *call.command->launch;
    return given.dimensions >= 1 && given.dimensions <= 3 && given.global != nullptr &&
           (call.get(Param::num_events_in_wait_list) == 0) == (call.get(Param::event_wait_list) == 0);
}

Launch describe_launch(const Program& program, Call& call) {
    const intercept::Queue& queue = *call.command->queue;
    const intercept::Launch& given = *call.command->launch;
    const rewrite::Recipe& recipe = program.recipe(queue.device);
    Launch launch{
        .context = &program.context(),
        .program = &program,
        .device = queue.device,
        .queue = static_cast<cl_command_queue>(queue.handle),
        .is_in_order = (queue.properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0,
        .recipe = &recipe,
        .facts = &facts_of(recipe, given.kernel->name),
        .kernel = given.kernel->name,
        .number = given.number,
        .arguments = given.arguments,
        .dimensions = given.dimensions,
        .stack = call.stack(),
        .enqueued = call.enqueued,
        .may_follow_unseen_writes = intercept::is_any_user_event_unset() || intercept::unseen().writes};
    if (launch.arguments.size() != launch.facts->signature.size())
        throw Uncheckable("the driver and the rewriter disagree on its parameters");
    if (program.is_superseded())
        throw Uncheckable("its program-scope variables hold the values of a launch that had fewer checks");
    if (intercept::unseen().launches && program.has_variables() && !program.holds_values())
        throw Uncheckable("it shares program-scope variables with launches through extension functions");

    std::copy_n(given.global, given.dimensions, launch.global.begin());
    if (given.offset != nullptr) std::copy_n(given.offset, given.dimensions, launch.offset.begin());
    if (given.local != nullptr) {
        launch.local = {1, 1, 1};
        std::copy_n(given.local, given.dimensions, launch.local.begin());
    } else {
        keep_drivers_choice(launch, queue, static_cast<cl_kernel>(given.kernel->handle));
    }
    return launch;
}

Owned<cl_event> queue_apart(Program& program, const Launch& launch, const intercept::Launch& given,
                            const Setup& setup) {
    const ExecInfo exec_info = exec_info_of(given);
    Kernel& kernel = kernel_for(program, launch, given, exec_info);
    const std::lock_guard lock(kernel.mutex);
    kernel.arguments.update(kernel.handle.get(), launch, exec_info, setup);
    return enqueue(launch.context->own_queue(launch.device), kernel.handle.get(), launch, given, setup, true);
}

Region::Region(const KernelArgument& argument) : size(argument.local_size) {
    intercept::Object* object = argument.object.get();
    if (object != nullptr && object->type == intercept::ObjectType::memory) {
        auto& memory = static_cast<intercept::Memory&>(*object);
        size = memory.size;
        is_read_only = (memory.flags & CL_MEM_READ_ONLY) != 0;
        storage = &memory.storage();
        storage_offset = memory.offset;
    } else if (const auto* allocation = dynamic_cast<const intercept::SvmAllocation*>(object)) {
        size = allocation->size;
        pointer_offset = intercept::to_word(argument.svm_pointer) - intercept::to_word(allocation->handle);
        storage = allocation;
    }
    is_unbounded = argument.svm_pointer != nullptr && size == 0;
}

std::optional<std::string> launch_instead(Program& program, Call& call) {
    if (!is_well_formed(call)) return "its range or its wait list is not a valid one";
    std::optional<std::string> reason = try_to_queue(program, call, {});
    if (!reason || !program.fallback || program.holds_values()) return reason;

    const std::vector<Plugin>& asked = program.plugins().plugins;
    const auto is_lacking = [&](const Plugin& plugin) {
        const std::vector<Plugin>& kept = program.fallback->plugins().plugins;
        return std::ranges::find(kept, plugin.subject, &Plugin::subject) == kept.end();
    };
    reason = try_to_queue(
        *program.fallback, call,
        {{subjects_of(asked, is_lacking), "only the default checks were made, because " + *reason}});
    for (const Plugin& plugin : asked) {
        if (!reason && plugin.left_out != nullptr && is_lacking(plugin))
            plugin.left_out(*call.command->launch);
    }
    return reason;
}

}  // namespace clarion::instrumented
