#pragma once

// What the search for uninitialised reads has to know of writes that no twin makes.

#include "intercept/call.hpp"

namespace clarion::intercept {

/// For a transfer or a map that has been queued.
void note_writes_of(const Call& call);

/// For a kernel that ran unchecked, or an image over the buffer. Any other object is passed over.
void note_unseen_writes(Object* object);

}  // namespace clarion::intercept
