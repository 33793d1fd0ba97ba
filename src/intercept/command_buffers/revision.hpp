#pragma once

#include "intercept/driver.hpp"

namespace clarion::intercept {

/// Of cl_khr_command_buffer, whose provisional revisions differ in their functions' parameters.
struct CommandBufferRevision {
    static CommandBufferRevision of(cl_device_id device);

    /// Unknown unless the devices that have the extension agree.
    static CommandBufferRevision of(cl_platform_id platform);

    /// Intel's CPU runtime calls its own 1.0.0.
    [[nodiscard]] bool is_known() const {
        return (0 < version && version <= CL_MAKE_VERSION(0, 9, 8)) || version == CL_MAKE_VERSION(1, 0, 0);
    }

    /// Before, only a launch did.
    [[nodiscard]] bool all_commands_take_properties() const { return version >= CL_MAKE_VERSION(0, 9, 5); }

    /// A running command buffer then says so, and needs a flag to be enqueued again.
    [[nodiscard]] bool has_pending_state() const { return version < CL_MAKE_VERSION(0, 9, 8); }

    cl_version version = 0;  ///< 0 where the driver does not say.
};

}  // namespace clarion::intercept
