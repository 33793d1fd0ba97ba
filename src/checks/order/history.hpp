#pragma once

// Finds command races. Each storage keeps the accesses that the host has not seen end, and a command that
// starts is compared with those that it does not follow. All of it is guarded by timeline::lock().

#include "checks/common/timeline.hpp"
#include "checks/order/footprint.hpp"

namespace clarion::checks::order {

namespace timeline = common::timeline;

struct Issued;
struct History;
struct Subject;

/// One command's use of one storage.
struct Access {
    Access(const Issued& issued, const Layout& layout);
    /// To the host's own memory, whose bytes count by their addresses.
    explicit Access(const Issued& issued);

    /// What older accesses may have touched, for which the history had no room.
    struct Folded {
        Kinds kinds = 0;
        Extent bytes;
    };

    /// None of the touches may be empty.
    void set(Footprint touches);

    const Issued* command;
    std::optional<std::size_t> argument;

    // The most that it may touch.
    Extent extent;
    ArgumentUse use;

    std::optional<Footprint> footprint;  ///< Without one, the above have to do.
    bool is_being_measured = false;      ///< The device will tell its footprint.

    Folded folded;
    std::shared_ptr<History> destination;  ///< Until the command starts.
    std::weak_ptr<History> history;
    std::shared_ptr<const Subject> subject;
    /// Unordered accesses that wait for its footprint, and whether their order is in doubt.
    std::vector<std::pair<std::shared_ptr<Access>, bool>> rivals;
    bool has_raced = false;
    bool is_omitted = false;
};

/// A command, as a finding names it.
struct Issued {
    std::string_view function;
    std::string kernel;  ///< Empty for a transfer.
    const void* queue = nullptr;
    bool has_event = false;
    bool has_company = false;  ///< There are other queues to race with, or its own is out of order.
    channel::CallStack stack;
    timeline::Stamp stamp;
    std::vector<Access> accesses;
};

/// For the timeline's announcement.
void start(const std::shared_ptr<Issued>& command, const timeline::Start& order);

/// Ends the measuring.
void settle(const std::shared_ptr<Access>& access, Footprint footprint);

}  // namespace clarion::checks::order
