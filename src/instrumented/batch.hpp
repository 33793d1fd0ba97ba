#pragma once

#include <chrono>

#include "instrumented/ending.hpp"
#include "instrumented/program.hpp"
#include "instrumented/progress.hpp"

namespace clarion::instrumented {

/// Launches of one kernel on one queue whose common report is yet to be read. Reading it takes a trip to the
/// device, which would otherwise cost each short kernel several times its own time.
struct Batch {
    static constexpr std::size_t max_launches = __CLARION_LAUNCHES;

    std::shared_ptr<Program> program;
    Kernel* kernel = nullptr;
    cl_command_queue queue = nullptr;  ///< It may be gone.
    bool is_closed = false;            ///< It takes no more launches, and so is sure to end.
    bool is_overdue = false;           ///< finish_unless_slow() gave up on it.
    SizedBuffer report;
    std::vector<Launch> launches;
    std::vector<std::shared_ptr<Ending>> endings;  ///< For each launch. The first has its own.
    Progress progress;
};

/// Waits for the launches if they have not ended, records what they found, and counts them.
void finish(Batch& batch);

/// The same, but sets the batch aside if it outlasts `patience`: it may be waiting for the program. That time
/// doubles for each batch that is still aside for this reason, so slow launches do not pile up.
void finish_unless_slow(std::unique_ptr<Batch> owned, std::chrono::seconds patience);

/// Leaves the batch to collect_finished_launches(), or to be extended. A thread watches its progress.
void set_aside(std::unique_ptr<Batch> batch);

/// A batch that was set aside and can take more launches, or else null.
std::unique_ptr<Batch> take_back(const Kernel& kernel, cl_command_queue queue);

/// Reports on the launches that were left to run and have ended since. Quick where there are none.
void collect_finished_launches();

/// Waits for the queue's launches and reports on them.
void await_launches(cl_command_queue queue);

}  // namespace clarion::instrumented
