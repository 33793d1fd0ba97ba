#pragma once

// Chooses the cells of a launch, and the widths of their fields.

#include "instrumented/shadow_use.hpp"

namespace clarion::checks::races {

using instrumented::uint;
using instrumented::ulong;
using uchar = std::uint8_t;
using instrumented::ushort;

#include "checks/races/device/order_log.h"
#include "checks/races/device/stamps.h"

/// Where the fields of a wide stamp start.
struct WideLayout {
    uint step = 0;
    uint turn = 0;
    uint epoch = 0;
    uint item = 0;
};

struct CompactLayout {
    uint entry_bits = 0;
    uint epoch = 0;
    uint item = 0;
    uint unused = 0;
};

struct Layout {
    instrumented::CellRequest request;
    CompactLayout compact;
    WideLayout wide;
    uint log_capacity = 0;  ///< Of events, and of suspects. 0 for no log.
};

Layout layout_for(const instrumented::Launch& launch);

/// The access that a code stands for; null if none does.
const rewrite::Site* site_coded(const instrumented::Launch& launch, std::uint64_t code, bool is_local);

}  // namespace clarion::checks::races
