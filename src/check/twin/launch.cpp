#include <unistd.h>

#include <atomic>
#include <list>

#include "check/report/journal.hpp"
#include "check/twin/arguments.hpp"
#include "check/twin/dimensions.hpp"
#include "check/twin/faults.hpp"
#include "check/twin/program.hpp"

namespace clarion::check {

namespace {

/// A twin's kernel that was queued, and whose report is yet to be read.
struct Running {
    std::shared_ptr<TwinProgram> program;
    cl_device_id device = nullptr;
    Launched launch;
    Variant variant;
    std::size_t sites = 0;
    ReportBuffer report;
    Owned<cl_event> event;
};

/// Waits for the kernel. A clean launch costs one read of four bytes.
void read_report(Running& running, cl_command_queue queue) {
    cl_event event = running.event.get();
    const auto read = [&](std::size_t offset, std::size_t size, void* into) {
        const cl_int status = driver.clEnqueueReadBuffer(queue, running.report.memory.get(), CL_TRUE, offset,
                                                         size, into, 1, &event, nullptr);
        if (status != CL_SUCCESS)
            throw Uncheckable(fmt::format("it failed on the device with status {}", status));
    };
    std::uint32_t has_faults = 0;
    read(0, sizeof has_faults, &has_faults);
    if (!running.variant.counts_writes) record_possible_writes(running.launch);
    if (has_faults == 0 && !running.variant.counts_writes)
        return running.program->context().give_back(std::move(running.report));

    const auto head = std::make_unique<report::Head>();
    read(0, sizeof(report::Head), head.get());
    if (running.variant.counts_writes) record_partial_writes(running.launch, *head);
    if (has_faults == 0) return;
    std::vector<report::Tally> tallies(running.sites * report::fault_kinds);
    read(sizeof(report::Head), std::span(tallies).size_bytes(), tallies.data());
    record_faults(running.launch, *head, tallies);
}

/// Without a queue of the program's, the checker's own is used.
void finish(Running& running, cl_command_queue queue) {
    try {
        read_report(running, queue != nullptr ? queue : running.program->context().own_queue(running.device));
        journal::count_checked_launch();
    } catch (const Uncheckable& reason) {
        journal::count_unchecked_launch(running.launch.kernel, reason.what());
    }
}

/// The launches that could not be waited for. It is never destroyed, since drivers are gone by then.
class Backlog {
public:
    static Backlog& instance() {
        static auto* const backlog = new Backlog;
        return *backlog;
    }

    void add(Running running) {
        std::call_once(watches_exit_, [this] {
            owner_ = getpid();
            std::atexit([] { instance().abandon(); });
        });
        const std::lock_guard lock(mutex_);
        waiting_.push_back(std::move(running));
        ++size_;
    }

    /// Holds no lock while it calls the driver, which may call back.
    void collect() {
        if (size_ == 0) return;
        std::list<Running> taken;
        if (const std::lock_guard lock(mutex_); !waiting_.empty()) taken.swap(waiting_);
        size_ -= taken.remove_if(finish_if_ended);
        const std::lock_guard lock(mutex_);
        waiting_.splice(waiting_.begin(), taken);
    }

private:
    static bool finish_if_ended(Running& running) {
        cl_int state = CL_COMPLETE;
        driver.clGetEventInfo(running.event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                              nullptr);
        if (state == CL_COMPLETE) finish(running, nullptr);
        if (state < 0) {
            journal::count_unchecked_launch(
                running.launch.kernel,
                fmt::format("it, or what it waited for, failed with status {}", state));
        }
        return state <= CL_COMPLETE;
    }

    void abandon() {
        if (owner_ != getpid()) return;
        const std::lock_guard lock(mutex_);
        for (const Running& running : waiting_)
            journal::count_unchecked_launch(running.launch.kernel,
                                            "the program ended without waiting for it");
    }

    std::once_flag watches_exit_;
    pid_t owner_ = 0;
    std::mutex mutex_;
    std::list<Running> waiting_;
    std::atomic<std::size_t> size_ = 0;
};

/// The checks take registers, which can leave too few for a work-group that the program's own kernel fits.
TwinKernel& kernel_for(const Launch& launch, Running& running) {
    TwinKernel& kernel = running.program->kernel(launch.device, launch.kernel, running.variant);
    if (launch.local == nullptr) return kernel;
    std::size_t wanted = 1;
    for (const std::size_t size : std::span(launch.local, launch.dimensions)) wanted *= size;
    std::size_t largest = 0;
    driver.clGetKernelWorkGroupInfo(kernel.handle.get(), launch.device, CL_KERNEL_WORK_GROUP_SIZE,
                                    sizeof largest, &largest, nullptr);
    if (wanted <= largest || wanted > device_value<std::size_t>(launch.device, CL_DEVICE_MAX_WORK_GROUP_SIZE))
        return kernel;
    running.variant.group_size = wanted;
    return running.program->kernel(launch.device, launch.kernel, running.variant);
}

Running start(TwinProgram& program, const Launch& launch) {
    if (launch.global == nullptr || launch.dimensions < 1 || launch.dimensions > 3)
        throw Uncheckable("it has no range of one to three dimensions");
    const Recipe& recipe = program.recipe(launch.device);
    const KernelFacts* facts = find_kernel(recipe, launch.kernel);
    if (facts == nullptr) throw Uncheckable("the rewriter found no such kernel in its program");

    Running running{.program = program.shared_from_this(),
                    .device = launch.device,
                    .launch = {&recipe,
                               facts,
                               launch.kernel,
                               launch.arguments,
                               {launch.global, launch.global + launch.dimensions},
                               launch.stack},
                    .variant = {.counts_writes = missing_dimension(*facts, launch.dimensions) != nullptr}};
    for (const Unit& unit : recipe.units) running.sites += unit.sites.size();
    TwinKernel& kernel = kernel_for(launch, running);
    running.report = program.context().take_report(report::size_for(running.sites));

    const std::lock_guard lock(kernel.mutex);
    set_arguments(kernel.handle.get(), launch, facts->signature, running.report.memory.get());
    cl_event event = nullptr;
    require(driver.clEnqueueNDRangeKernel(
                launch.queue, kernel.handle.get(), launch.dimensions, launch.offset, launch.global,
                launch.local, static_cast<cl_uint>(launch.wait_list.size()),
                launch.wait_list.empty() ? nullptr : launch.wait_list.data(), &event),
            "clEnqueueNDRangeKernel");
    running.event.reset(event);
    return running;
}

}  // namespace

void collect_finished_launches() {
    Backlog::instance().collect();
}

LaunchOutcome launch_twin(TwinProgram& program, const Launch& launch) {
    Running running;
    try {
        running = start(program, launch);
    } catch (const Uncheckable& reason) {
        return {.reason = reason.what()};
    }
    if (launch.event != nullptr) {
        *launch.event = running.event.get();
        driver.clRetainEvent(*launch.event);
    }
    // Waiting here is what lets findings survive a crash right after the launch.
    if (launch.may_wait) {
        finish(running, launch.queue);
    } else {
        Backlog::instance().add(std::move(running));
    }
    return {.queued = true};
}

}  // namespace clarion::check
