#pragma once

#include <functional>

namespace clarion {

/// Receives how much of a long call is done, from 0 to 1 and never less than before, on the caller's thread
/// and between launches. To stop the call, throw: the exception passes through, and the context stays usable.
using Progress = std::function<void(double share_done)>;

}  // namespace clarion
