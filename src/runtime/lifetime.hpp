#pragma once

// When a driver may not be called: while the process exits, and after a fork.
//
// Drivers tear themselves down among the global destructors, and crash if they are busy or called then.
// So queued work is finished just before those run, and whatever is dropped afterwards is left alone.
//
// A forked child has its parent's OpenCL objects, and any lock that was held, but none of the driver's
// threads. Whatever it asked of the driver would wait for ever, even in a new context.

#include <clarion/opencl.hpp>

#include <memory>
#include <utility>

namespace clarion::detail {

/// Call before a driver is first used. A child that was forked earlier starts a driver of its own.
void watch_for_forks();

bool driver_was_forked() noexcept;

/// Throws an Error in a child that cannot use the driver. Call before taking any lock.
void require_unforked();

/// Whether handles must be left alone: the process is exiting, or is a forked child.
bool driver_is_gone() noexcept;

/// Has a queue finished before the process exits, for as long as this object lives.
class FinishAtExit {
public:
    explicit FinishAtExit(cl_command_queue queue);
    FinishAtExit(const FinishAtExit&) = delete;
    FinishAtExit& operator=(const FinishAtExit&) = delete;
    ~FinishAtExit();

private:
    cl_command_queue queue_;
};

/// make_shared for an owner of OpenCL handles.
template <class T, class... Arguments>
std::shared_ptr<T> make_handle_owner(Arguments&&... arguments) {
    return {new T(std::forward<Arguments>(arguments)...), [](T* owner) {
                if (!driver_is_gone()) delete owner;
            }};
}

}  // namespace clarion::detail
