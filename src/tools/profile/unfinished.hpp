#pragma once

// The downloads that have not been seen to end. Their host memory does not hold its bytes yet.

#include "tools/profile/transfer.hpp"

namespace clarion::tools::profile::unfinished {

void add(const Transfer& download);

/// Whether the bytes are sure to be as the download left them, if the program's wait has only now ended.
bool remove(const Transfer& download);

/// Nothing unless one of them overlaps the upload's source. Then its call, if the upload will send just its
/// bytes back to their context, and otherwise none.
std::optional<Index> under(const Transfer& upload);

/// After either, the program may know of their ends, and change their bytes.
void host_waited();
void callback_began();

}  // namespace clarion::tools::profile::unfinished
