#pragma once

#include "group/faulty_driver.hpp"
#include "support/support.hpp"

#include <cstdlib>

#include "support/system.hpp"

namespace clarion::test {

/// A fresh context and no disk cache, so that every program is compiled and none is kept.
class OnAFaultyDriver : public testing::Test {
protected:
    OnAFaultyDriver() { set_variable("CLARION_NO_CACHE", "1"); }

    /// Matches the refusal of a driver that failed the self-test of `operation`.
    [[nodiscard]] auto refuses(const std::string& operation) const {
        const Device& device = context.device();
        return mentions("cannot run " + operation, device.label(), device.platform_name,
                        device.driver_version, "gets a self-test wrong");
    }

    Context context = Context::isolated(default_device());
};

}  // namespace clarion::test
