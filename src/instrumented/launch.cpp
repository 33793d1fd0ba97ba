#include <numeric>

#include "channel/journal.hpp"
#include "instrumented/arguments.hpp"
#include "instrumented/batch.hpp"
#include "instrumented/dimensions.hpp"
#include "intercept/query.hpp"

namespace clarion::check {

namespace {

/// Most faults show at once, and a program may crash before it ever waits.
constexpr unsigned launches_examined_at_once = 8;

/// With shared virtual memory, a kernel may be waiting for the very thread that launched it.
std::chrono::seconds patience_for(const Launch& launch) {
    const bool shares_memory = std::ranges::any_of(launch.arguments, [](const Argument& argument) {
        return argument.form == Argument::Form::svm_pointer;
    });
    return std::chrono::seconds(shares_memory ? 2 : 20);
}

/// What a kernel object does not forget: NVIDIA's refuses a buffer where it once had an SVM pointer.
std::string usage_of(const Launch& launch) {
    std::string usage;
    for (const Argument& argument : launch.arguments)
        usage += argument.form == Argument::Form::svm_pointer ? 's' : '-';
    for (const auto& setting : launch.exec_info) usage += std::to_string(setting.first);
    return usage;
}

/// The checks take registers, which can leave too few for a work-group that the program's own kernel fits.
TwinKernel& kernel_for(TwinProgram& program, const Launch& launch, bool counts_writes) {
    const auto built_as = [&](Variant variant) -> TwinKernel& {
        return program.kernel(launch.device, launch.kernel, usage_of(launch), variant);
    };
    const auto device_limit = [&] {
        return intercept::ask_device<std::size_t>(launch.device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    };
    if (program.has_variables()) return built_as({.counts_writes = true, .group_size = device_limit()});

    TwinKernel& kernel = built_as({counts_writes});
    const std::size_t group_size = launch.local == nullptr
                                       ? launch.largest_group
                                       : std::accumulate(launch.local, launch.local + launch.dimensions,
                                                         std::size_t{1}, std::multiplies{});
    const bool needs_fewer = group_size > kernel.largest_group && group_size <= device_limit();
    return needs_fewer ? built_as({counts_writes, group_size}) : kernel;
}

/// Throws Uncheckable, and then leaves the batch's launches as they were.
void add_launch(Batch& batch, TwinKernel& kernel, const Launch& launch, Launched launched) {
    if (!batch.report.memory)
        batch.report = batch.program->context().take_report(report::size_for(count_sites(*launched.recipe)));
    std::vector<cl_event> wait_list(launch.wait_list.begin(), launch.wait_list.end());
    if (launched.recipe->checks.any()) {
        batch.shadow = prepare_shadow(batch.program->context(), launch, launched);
        wait_list.push_back(batch.shadow.ready.get());
    }
    const std::lock_guard lock(kernel.mutex);
    set_arguments(kernel.handle.get(), launch, launched.facts->signature, batch.report.memory.get(),
                  static_cast<cl_uint>(batch.launches.size()), batch.counts_writes, batch.shadow);
    cl_event event = nullptr;
    require(driver.clEnqueueNDRangeKernel(launch.queue, kernel.handle.get(), launch.dimensions, launch.offset,
                                          launch.global, launch.local, static_cast<cl_uint>(wait_list.size()),
                                          wait_list.empty() ? nullptr : wait_list.data(), &event),
            "clEnqueueNDRangeKernel");
    journal::count_open_launches(1);
    batch.events.emplace_back(event);
    if (!batch.counts_writes) record_possible_writes(launched);
    batch.launches.push_back(std::move(launched));
    if (launch.event == nullptr) return;
    driver.clRetainEvent(event);
    *launch.event = event;
}

/// Throws Uncheckable.
Launched describe_launch(const TwinProgram& program, const Launch& launch) {
    if (!launch.obstacle.empty()) throw Uncheckable(launch.obstacle);
    const Recipe& recipe = program.recipe(launch.device);
    const KernelFacts* facts = find_kernel(recipe, launch.kernel);
    if (facts == nullptr) throw Uncheckable("the rewriter found no such kernel in its program");
    if (launch.arguments.size() != facts->signature.size())
        throw Uncheckable("the driver and the rewriter disagree on its parameters");
    if (program.is_superseded())
        throw Uncheckable("its program-scope variables hold the values of a launch that had fewer checks");
    if (launch.expects_obstacles && program.has_variables() && !program.holds_values())
        throw Uncheckable("it shares program-scope variables with launches through extension functions");
    return {&recipe,
            facts,
            launch.kernel,
            launch.arguments,
            {launch.global, launch.global + launch.dimensions},
            launch.stack,
            {launch.offset, launch.offset + (launch.offset != nullptr ? launch.dimensions : 0)}};
}

/// A kernel may call any function of the units that it was linked with.
void add_unguarded_accesses(Launched& launch) {
    std::string access = launch.facts->unguarded;
    for (const Unit& unit : launch.recipe->units) {
        if (access.empty() && launch.recipe->units.size() > 1) access = unit.unguarded;
    }
    if (!access.empty())
        launch.omissions.push_back(
            {"some accesses", "the checker cannot tell what memory is used by " + access});
    for (std::size_t position = 0; position < launch.arguments.size(); ++position) {
        const Argument& argument = launch.arguments[position];
        if (argument.svm_pointer != nullptr && argument.size == 0)
            launch.omissions.push_back(
                {"some accesses", launch.opening_for(position) +
                                      ") points into the host's own memory, where bounds are not known"});
    }
}

void note_images(const Launched& launch) {
    for (std::size_t position = 0; position < launch.arguments.size(); ++position) {
        if (launch.facts->signature[position].role != Parameter::Role::image) continue;
        journal::record({.kind = "out-of-bounds",
                         .is_note = true,
                         .title = "image",
                         .kernel = launch.kernel,
                         .message = fmt::format("there is no check for accesses to an image, such as {})",
                                                launch.opening_for(position))},
                        {{"launched", launch.stack}});
        return;
    }
}

/// Throws Uncheckable, and then has queued nothing.
void queue_twin(TwinProgram& program, const Launch& launch, std::vector<Omission> omissions) {
    Launched launched = describe_launch(program, launch);
    launched.may_miss_writes = launch.may_miss_writes;
    launched.omissions = std::move(omissions);
    add_unguarded_accesses(launched);
    const bool counts_writes = missing_dimension(*launched.facts, launch.dimensions) != nullptr;
    // Launches that ran side by side would each need shadow memory.
    const bool stands_alone = counts_writes || launched.recipe->checks.any();
    TwinKernel& kernel = kernel_for(program, launch, counts_writes);
    if (kernel.launches == 0) note_images(launched);

    Batch batch = stands_alone ? Batch{} : take_back(kernel, launch.queue);
    if (batch.launches.empty())
        batch = {program.shared_from_this(), &kernel, launch.queue, launch.device, counts_writes};
    try {
        add_launch(batch, kernel, launch, std::move(launched));
    } catch (const Uncheckable&) {
        if (!batch.launches.empty()) set_aside(std::move(batch));
        throw;
    }
    program.note_launch();
    batch.is_closed = stands_alone || batch.launches.size() == Batch::max_launches;

    const bool is_due = kernel.launches++ < launches_examined_at_once || stands_alone;
    if (is_due && launch.may_wait) {
        finish_unless_slow(std::move(batch), patience_for(launch));
    } else {
        set_aside(std::move(batch));
    }
}

LaunchOutcome try_to_queue(TwinProgram& program, const Launch& launch, std::vector<Omission> omissions) {
    try {
        queue_twin(program, launch, std::move(omissions));
        return {.queued = true};
    } catch (const Uncheckable& obstacle) {
        program.note_launch_elsewhere();
        std::string reason = obstacle.what();
        if (program.holds_values())
            reason +=
                "; its results may be wrong, since it did not see the program-scope variables of the checked "
                "launches";
        return {.reason = reason};
    }
}

}  // namespace

LaunchOutcome launch_twin(TwinProgram& program, const Launch& launch) {
    LaunchOutcome outcome = try_to_queue(program, launch, {});
    if (outcome.queued || !program.fallback || program.holds_values()) return outcome;
    outcome = try_to_queue(*program.fallback, launch,
                           {{name_of(requested_checks()), "only bounds were, because " + outcome.reason}});
    if (!outcome.queued) return outcome;
    // The fallback does not mark what it writes.
    for (const Argument& argument : launch.arguments) {
        if (argument.written)
            note_write(*argument.written, argument.storage_offset, argument.storage_offset + argument.size);
    }
    return outcome;
}

}  // namespace clarion::check
