#pragma once

#include "intercept/host_spans.hpp"
#include "tools/profile/history.hpp"

namespace clarion::tools::profile {

/// An upload, a download, or the copy into new memory.
struct Transfer {
    std::shared_ptr<intercept::Memory> memory;
    Footing footing;
    intercept::HostSpan span;
    const Site* site = nullptr;
    Index call = 0;
};

}  // namespace clarion::tools::profile
