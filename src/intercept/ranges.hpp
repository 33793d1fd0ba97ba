#pragma once

#include <functional>

#include "intercept/call.hpp"

namespace clarion::intercept {

/// Whether a read, write, copy, fill or map, of any shape, reaches outside one of its buffers or images.
Fault range_fault(const Call& call);

/// The bytes that a transfer with a size or a region moves.
std::size_t transferred_bytes(const Call& call);

/// For a transfer that the driver took: the bytes that it covers in the buffer of that parameter.
void for_each_row(const Call& call, std::string_view buffer, const std::function<void(const Extent&)>& visit);

}  // namespace clarion::intercept
