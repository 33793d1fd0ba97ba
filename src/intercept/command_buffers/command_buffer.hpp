#pragma once

// The driver records a command buffer as usual, and so judges each command. The layer keeps a record beside
// it, and where a tool asks for that, it enqueues those commands one by one in the command buffer's place.

#include <list>
#include <mutex>

#include "intercept/call.hpp"

namespace clarion::intercept {

/// The layer's own reference to one of the driver's objects.
using Reference = std::shared_ptr<void>;

template <class Handle>
Reference retained(void* handle, cl_int(CL_API_CALL* retain)(Handle), cl_int(CL_API_CALL* release)(Handle)) {
    retain(static_cast<Handle>(handle));
    return {static_cast<Handle>(handle), release};
}

struct RecordedCommand {
    const Function& function;
    Call::Words arguments{};                     ///< All but the queue and the events.
    std::list<std::vector<std::size_t>> arrays;  ///< What those point to: sizes, origins, a pattern.
    std::vector<std::size_t> waits_for;          ///< Earlier commands, by position.
    channel::CallStack recorded;
};

struct CommandBuffer : Object {
    /// With no queues if an extension function made it.
    explicit CommandBuffer(const std::vector<std::shared_ptr<Object>>& queues);

    /// Leaves it to the driver from now on. `why` completes "it ran from a command buffer ...".
    void give_up(std::string why);

    std::shared_ptr<Queue> queue;
    bool has_pending_state = false;

    /// Guards the rest. The commands do not change once it is finalized.
    std::mutex mutex;
    bool is_finalized = false;
    bool is_simultaneous = false;           ///< It may be enqueued while it is pending.
    std::string obstacle;                   ///< Empty while the layer can run it.
    std::vector<std::string> kernel_names;  ///< Of its launches.
    std::list<RecordedCommand> commands;
    std::map<cl_uint, std::size_t> sync_points;  ///< Each one's command.
    std::optional<std::size_t> last_barrier;
    /// What a driver keeps for its command buffer need not stay a valid handle.
    std::vector<Reference> references;
    std::vector<Reference> runs;  ///< The events of those that may not have ended.
};

}  // namespace clarion::intercept
