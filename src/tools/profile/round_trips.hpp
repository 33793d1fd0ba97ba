#pragma once

// Finds the uploads that bring back what a download took.

#include "tools/profile/digest.hpp"
#include "tools/profile/log.hpp"

namespace clarion::tools::profile::round_trips {

void add_download(const intercept::HostSpan& span, const Sample& sample, Validity validity,
                  cl_context context, const Site& site, Index call);

/// The call that took these bytes from the context, or none. A download is given only once.
Index download_of(const intercept::HostSpan& upload, const Sample& sample, cl_context context);

}  // namespace clarion::tools::profile::round_trips
