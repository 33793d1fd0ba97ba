#pragma once

// A handler forwards its call, and keeps the mirror true beyond what dispatch() does for all. functions.def
// or extensions.def names each call's.

#include "intercept/call.hpp"

namespace clarion::intercept {

#define FUNCTION(name, handler, ...) void handler(Call& call);
#define COMMAND(name, type, handler, ...) void handler(Call& call);
#include "intercept/functions.def"
#define EXTENSION(name, type, handler, ...) void handler(Call& call);
#define ALIAS(name, core, handler) void handler(Call& call);
#define RECORDING(...)
#include "intercept/extensions.def"

/// The handler of every RECORDING.
void record_command(Call& call);

/// Registers the handle that the call returned, unless that is done. Null where there is none.
std::shared_ptr<Object> mirror_result(Call& call, std::vector<std::shared_ptr<Object>> parents = {});

/// Gives the tools host_waited(), unless this thread is in a callback.
void announce_wait();

}  // namespace clarion::intercept
