#pragma once

// A launch may never end, or its process may not outlive it. So while it runs, the journal is told what it
// has found so far.

#include <chrono>
#include <memory>

#include "channel/pending.hpp"
#include "instrumented/context.hpp"

namespace clarion::instrumented {

struct Batch;

/// What has been seen of a batch whose report is yet to be read. The journal forgets it with this object.
class Progress {
public:
    static constexpr std::chrono::milliseconds interval{50};

    /// Marks the launch that runs, and records the faults so far. It does not wait for the device.
    void look_at(Batch& batch);

    /// For a kernel's first launch, which some drivers compile only now. The user is told if it is slow to
    /// start.
    void expect_compilation(const Batch& batch);

private:
    using Clock = std::chrono::steady_clock;

    struct Await {
        void operator()(cl_event event) const;
    };

    /// The report on its way from a device, through a queue that nothing else needs: a driver may hold the
    /// read back until the kernel has ended.
    struct Copy {
        std::vector<char> bytes;
        Owned<cl_command_queue> queue;
        std::unique_ptr<std::remove_pointer_t<cl_event>, Await> read;
    };

    void follow_launches(Batch& batch);
    void fetch_report(Batch& batch, std::size_t size);
    void record_faults(Batch& batch, const char* report, std::size_t size);

    std::size_t ended_ = 0;     ///< So many launches at the batch's front have ended,
    std::size_t recorded_ = 0;  ///< and so many had when the report was last fetched.
    channel::journal::Pending compilation_;
    bool is_marked_running_ = false;
    Clock::time_point next_fetch_;
    std::unique_ptr<Copy> copy_;
    std::vector<channel::journal::Pending> findings_;
};

}  // namespace clarion::instrumented
