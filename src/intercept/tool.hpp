#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "intercept/build.hpp"
#include "intercept/call.hpp"
#include "intercept/handles.hpp"

namespace clarion::intercept {

/// A client of the layer. Every hook is optional, and runs on the program's own thread with no lock held, so
/// several threads may be in one at once. For a clEnqueueWriteBuffer, each tool in turn gets
///
///     before_call, before_command, (the driver), command_queued, after_call, host_waited
///
/// A tool keeps what it knows of an object in object.state<T>(), and calls OpenCL through `driver`.
class Tool {
public:
    virtual ~Tool() = default;

    /// The program's first call began at `since`, and has been loading the drivers.
    virtual void drivers_loaded(std::int64_t /*since*/) {}

    /// The call has a handle that the driver may crash on. Only after_call() follows.
    virtual void bad_handle(Call& /*call*/, const BadHandle& /*handle*/) {}

    /// Most of a program's calls are clSetKernelArg. A tool that does not follow arguments gets no hook for
    /// one, unless it fails.
    [[nodiscard]] virtual bool follows_arguments() const { return false; }

    /// These two may change what the driver gets, or end the call; later tools then get neither hook.
    virtual void before_call(Call& /*call*/) {}
    virtual void before_command(Call& /*call*/, const Command& /*command*/) {}

    /// These two follow a call that succeeded, before the program gets its result.
    virtual void command_queued(Call& /*call*/, const Command& /*command*/) {}
    virtual void object_created(Call& /*call*/, Object& /*object*/) {}

    /// Whatever the call's status.
    virtual void after_call(Call& /*call*/) {}

    /// A program has new code, or failed to get it. No kernel has been made of it yet.
    virtual void program_built(Call& /*call*/, const Build& /*build*/, Code& /*code*/) {}

    /// The program has given up its last reference, so the handle may be dead.
    virtual void object_released(Object& /*object*/) {}

    /// The program has waited for the device or asked for an event's state, outside any callback.
    virtual void host_waited() {}

    /// One of the program's event callbacks is about to hear of this status, on whatever thread.
    virtual void event_reached(Event& /*event*/, cl_int /*status*/) {}

    /// An extension function has queued a command that no tool saw. It may wait for others, or be waited for.
    virtual void unseen_command() {}

    /// If any tool says so, the layer runs each command buffer in the driver's place, as ordinary commands.
    [[nodiscard]] virtual bool needs_recorded_commands() const { return false; }

    /// An extension function has launched a kernel. `how` is "it was queued by clEnqueueGraph"; the kernel's
    /// name may be empty.
    virtual void unseen_launch(std::string_view /*kernel*/, std::string_view /*how*/) {}

    /// The layer or a tool threw. The call goes to the driver as it is, unless it has been there.
    virtual void call_missed(Call& /*call*/, const char* /*reason*/) {}

    /// After the program's own destructors. The driver may be gone.
    virtual void at_exit() {}
};

using Tools = std::vector<std::unique_ptr<Tool>>;

/// Those that the command asked for, in the order of their turns. src/tools defines it.
Tools make_tools();

/// What make_tools() gave. They are never destroyed, since calls come during exit too.
const Tools& tools();

/// Calls a hook of each tool: `notify(&Tool::after_call, call)`.
template <class Hook, class... Arguments>
void notify(Hook hook, Arguments&&... arguments) {
    for (const auto& tool : tools()) ((*tool).*hook)(arguments...);
}

}  // namespace clarion::intercept
