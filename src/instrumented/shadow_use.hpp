#pragma once

#include "instrumented/launch.hpp"

namespace clarion::instrumented {

/// One plug-in can have each of the two kinds of shadow.
struct ShadowUse {
    /// Cells last for one launch. Each granule of local memory, and of buffers that it may write, has one,
    /// zeroed.
    std::uint64_t cell_size = 0;
    /// A map has a byte for each byte. Local memory gets one, zeroed; this gives an argument's, or null.
    Owned<cl_mem> (*map_for)(Launch& launch, std::size_t position) = nullptr;
};

}  // namespace clarion::instrumented
