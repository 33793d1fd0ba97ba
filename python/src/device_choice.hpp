#pragma once

#include <clarion/device_group.hpp>

#include <string>
#include <variant>

#include "values.hpp"

namespace clarion::python {

/// What `device=` says. Read it with the GIL and ask it without, since the first question starts the driver.
class DeviceChoice {
public:
    DeviceChoice(const Role& role, nb::handle given);

    [[nodiscard]] bool is_default() const { return choice_.index() == 0; }
    [[nodiscard]] Context context() const;
    [[nodiscard]] DeviceGroup group() const;
    /// group(), once its kernels are done: an operator's own waits cannot be interrupted.
    [[nodiscard]] DeviceGroup idle_group() const;

    /// Refuses a choice that leaves out the Context of a call's Buffers. Gives the queue to work in.
    Context require_includes(const Context& context) const;

private:
    Role role_;
    std::variant<std::monostate, std::string, Context, DeviceGroup> choice_;
};

/// A FailureHandler, called without the GIL.
void warn_of_failure(const DeviceFailure& failure);

}  // namespace clarion::python
