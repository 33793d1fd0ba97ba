#pragma once

#include "instrumented/context.hpp"
#include "tools/capture/layout.hpp"

namespace clarion::tools::capture {

using OwnEvent = instrumented::Owned<cl_event>;

/// The contents of a launch's storages at one point of its queue. The reads do not block, so they may stand
/// behind anything that the launch may.
class Snapshot {
public:
    Snapshot() = default;
    Snapshot(const Snapshot&) = delete;
    Snapshot& operator=(const Snapshot&) = delete;
    ~Snapshot();

    /// Queues the reads one behind another, and all behind those events. Call it once. It throws as
    /// instrumented::require() does.
    void take(const intercept::Queue& queue, const Layout& layout, std::span<const cl_event> after);

    /// Has status() cover another command too.
    void include(cl_event event);

    [[nodiscard]] std::vector<cl_event> events() const;

    /// Positive until all the commands have ended, and then negative if one failed.
    [[nodiscard]] cl_int status() const;

    /// Once status() is CL_COMPLETE.
    [[nodiscard]] std::span<const std::byte> contents(std::size_t storage) const {
        return contents_->storages[storage];
    }

private:
    struct Contents {
        std::vector<std::vector<std::byte>> storages;
        Contents* abandoned_before = nullptr;  ///< So that a leak checker finds it in use.
    };

    std::unique_ptr<Contents> contents_;
    std::vector<OwnEvent> events_;
};

}  // namespace clarion::tools::capture
