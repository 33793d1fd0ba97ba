#pragma once

// What the check's tool and its plug-in tell each other about the launch that a thread is queueing.

#include "checks/order/history.hpp"
#include "checks/order/open_maps.hpp"
#include "checks/order/tracker.hpp"

namespace clarion::checks::order {

struct Queueing {
    const intercept::Call* call = nullptr;
    Queueing* outer = nullptr;  ///< A driver may run a callback, which queues commands, within the call.

    bool may_overlap = false;  ///< Its context has other queues, or its own is out of order.
    std::vector<ReadMapping> mappings;
    std::vector<Argument> arguments;
    std::shared_ptr<Issued> command;  ///< The plug-in makes it, so an unchecked launch has none.
};

/// Owned. Programs queue commands from static destructors, when a thread's own objects are gone.
inline thread_local Queueing* queueing = nullptr;

}  // namespace clarion::checks::order
