#include "instrumented/progress.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "instrumented/report_reader.hpp"
#include "intercept/waiting.hpp"

namespace clarion::instrumented {

namespace {

/// A fetch competes with the kernel, so only slow launches have one.
constexpr std::chrono::milliseconds time_between_fetches{500};

/// Whether a call that blocks until the batch has ended could hang the program. A kernel can wait for the
/// host through shared virtual memory.
bool may_wait_for_host(const Batch& batch) {
    return !intercept::may_wait_for_device() || std::ranges::any_of(batch.launches, [](const Launch& launch) {
        return std::ranges::any_of(launch.arguments, &intercept::KernelArgument::svm_pointer);
    });
}

}  // namespace

void Progress::Await::operator()(cl_event event) const {
    driver.clWaitForEvents(1, &event);
    driver.clReleaseEvent(event);
}

void Progress::expect_compilation(const Batch& batch) {
    compilation_ = channel::journal::busy_with(fmt::format(
        "waiting for the first launch of '{:.100}', which some drivers compile with its checks only now",
        batch.launches.front().kernel));
}

void Progress::look_at(Batch& batch) try {
    batch.endings.back()->hasten();
    follow_launches(batch);
    if (ended_ == 0 && batch.endings.front()->state() == CL_QUEUED) return;
    const std::size_t size =
        sizeof(ReportHead) + batch.program->count_tallies(*batch.launches.front().recipe) * sizeof(Tally);
    const auto* memory =
        ask<const char*>(driver.clGetMemObjectInfo, batch.report.memory.get(), CL_MEM_HOST_PTR);
    if (memory == nullptr) return fetch_report(batch, size);
    if (std::exchange(recorded_, ended_) < batch.launches.size()) record_faults(batch, memory, size);
} catch (const std::exception&) {
    // The report is read again when the launches have ended, and a failure counts then.
    return;
}

void Progress::follow_launches(Batch& batch) {
    for (; ended_ < batch.launches.size(); ++ended_) {
        Launch& launch = batch.launches[ended_];
        const Ending& ending = *batch.endings[ended_];
        const cl_int state = ending.state();
        if (state <= CL_RUNNING) compilation_.reset();
        if (state == CL_RUNNING && !ending.is_shared() && !std::exchange(is_marked_running_, true))
            launch.mark = channel::journal::running_launch(launch.kernel, launch.stack);
        if (state > CL_COMPLETE) return;
        launch.mark.reset();
        is_marked_running_ = false;
    }
}

void Progress::fetch_report(Batch& batch, std::size_t size) {
    if (copy_) {
        const auto state =
            ask<cl_int>(driver.clGetEventInfo, copy_->read.get(), CL_EVENT_COMMAND_EXECUTION_STATUS);
        if (state > CL_COMPLETE) return;
        if (state == CL_COMPLETE) record_faults(batch, copy_->bytes.data(), size);
        copy_.reset();
    }
    const Clock::time_point now = Clock::now();
    if (next_fetch_ == Clock::time_point{}) next_fetch_ = now + time_between_fetches;
    if (now < next_fetch_ || recorded_ == batch.launches.size()) return;
    next_fetch_ = now + time_between_fetches;
    // Some drivers block in a read that they were told not to.
    if (ended_ < batch.launches.size() && may_wait_for_host(batch)) return;

    const Launch& first = batch.launches.front();
    auto copy = std::make_unique<Copy>();
    copy->bytes.resize(size);
    copy->queue.reset(driver.clCreateCommandQueue(first.context->handle(), first.device, 0, nullptr));
    cl_event read = nullptr;
    if (!copy->queue || driver.clEnqueueReadBuffer(copy->queue.get(), batch.report.memory.get(), CL_FALSE, 0,
                                                   size, copy->bytes.data(), 0, nullptr, &read) != CL_SUCCESS)
        return;
    copy->read.reset(read);
    driver.clFlush(copy->queue.get());
    copy_ = std::move(copy);
    recorded_ = ended_;
}

void Progress::record_faults(Batch& batch, const char* report, std::size_t size) {
    uint has_faults = 0;
    std::memcpy(&has_faults, report + offsetof(ReportHead, has_faults), sizeof has_faults);
    if (has_faults == 0) return;
    const auto head = std::make_unique<ReportHead>();
    std::memcpy(head.get(), report, sizeof(ReportHead));
    std::vector<Tally> tallies((size - sizeof(ReportHead)) / sizeof(Tally));
    if (tallies.empty()) return;
    std::memcpy(tallies.data(), report + sizeof(ReportHead), size - sizeof(ReportHead));
    // A fault is counted before its record is written.
    for (std::size_t number = 0; number < tallies.size(); ++number) {
        if (tallies[number].first.tally != number) tallies[number] = {};
    }
    std::vector<channel::journal::Pending> findings;
    describe_faults(batch, *head, tallies, [&](const auto& finding, const auto& places, auto variant) {
        findings.push_back(channel::journal::record_for_now(finding, places, variant));
    });
    findings_ = std::move(findings);
}

}  // namespace clarion::instrumented
