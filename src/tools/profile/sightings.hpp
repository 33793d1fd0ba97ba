#pragma once

// Knows an upload's bytes again, whichever buffer they last went to or came from.

#include "tools/profile/digest.hpp"
#include "tools/profile/transfer.hpp"

namespace clarion::tools::profile::sightings {

void add_download(const Transfer& download, const Sample& sample, Validity validity);

/// Finds that a download took the bytes, or that the same site sent them to memory that is gone.
std::optional<channel::profile::Wasted> add_upload(const Transfer& upload, const Sample& sample);

}  // namespace clarion::tools::profile::sightings
