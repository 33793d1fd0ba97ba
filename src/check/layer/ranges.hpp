#pragma once

#include "check/layer/call.hpp"

namespace clarion::check {

/// Whether a read, write, copy, fill or map, of any shape, reaches outside one of its buffers or images.
Fault range_fault(const Call& call);

/// The bytes that a transfer with a size or a region moves.
std::size_t transferred_bytes(const Call& call);

}  // namespace clarion::check
