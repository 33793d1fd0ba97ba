#pragma once

// What a device may still use after Python has let go of it. Both functions need the GIL.

#include <clarion/event.hpp>

#include <memory>

#include "binding.hpp"

namespace clarion::python {

/// Keeps something until a later call finds the event done. Dropping it sooner would free memory under a
/// command, or wait where Ctrl-C cannot end the wait.
void keep_until(Event event, std::shared_ptr<const void> kept);
void keep_until(Event event, nb::handle kept);

/// Lets go of those things, oldest first, up to one that is still in use.
void drop_finished();

}  // namespace clarion::python
