#pragma once

#include <deque>

#include "runtime/staging/thread_pool.hpp"
#include "runtime/staging/transfer.hpp"

namespace clarion::detail {

/// Faults in the destinations of a job's outputs ahead of their copies, as if all pieces were alike. Threads
/// that first write to one huge page at the same time each clear a page, and all but one throw theirs away.
class PageFaults {
public:
    explicit PageFaults(const TransferJob& job) : job_(job) {}

    /// Starts on each piece up to this one, if the job has it.
    void start_through(std::size_t piece);

    /// Whether the pages of each piece up to this one are there. If not, it may fault one in.
    bool are_done_through(std::size_t piece);

private:
    struct Batch {
        std::size_t piece;
        TaskBatch tasks;

        Batch(std::size_t own, std::size_t pages, TaskBatch::Task task)
            : piece(own), tasks(pages, std::move(task)) {}
    };

    const TransferJob& job_;
    std::size_t started_ = 0;
    std::deque<Batch> batches_;
};

}  // namespace clarion::detail
