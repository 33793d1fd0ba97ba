#pragma once

#include "channel/capture_events.hpp"
#include "tools/capture/snapshot.hpp"
#include "tools/capture/sources.hpp"

namespace clarion::tools::capture {

/// One launch, from the program's call until its results are in the folder. What is thrown here completes
/// "not captured, because ...".
class TakenLaunch {
public:
    /// For a well-formed launch.
    TakenLaunch(const intercept::Command& command, std::shared_ptr<const Sources> sources);
    TakenLaunch(const TakenLaunch&) = delete;
    TakenLaunch& operator=(const TakenLaunch&) = delete;

    /// Unless store_results() has returned, the launch is dropped.
    ~TakenLaunch();

    /// Each needs its snapshot to have ended. The first does nothing a second time.
    void store_inputs();
    void store_results();

    Layout layout;
    Snapshot before;
    Snapshot after;

private:
    using Stage = channel::capture::Progress::Stage;

    captured::Hash store(const captured::Storage& storage, std::span<const std::byte> contents) const;
    void log(Stage stage);

    std::shared_ptr<const Sources> sources_;
    captured::Device device_;
    channel::capture::Progress progress_;
};

}  // namespace clarion::tools::capture
