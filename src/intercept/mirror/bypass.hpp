#pragma once

// Once the program has used a function that goes round the layer, the layer's records are not the whole
// truth.

#include "intercept/mirror/objects.hpp"

namespace clarion::intercept {

void allow_unseen(ObjectType type);
bool may_be_created_unseen(ObjectType type);

/// For what such a function returned, which may be a handle of any type.
void allow_unseen(const void* handle);
bool may_be_created_unseen(ObjectType type, const void* handle);

void allow_unseen_writes();
bool may_buffers_be_written_unseen();

/// The program has fetched a function that leads to launches that no tool can replace.
void expect_unseen_launches();
bool are_unseen_launches_expected();

}  // namespace clarion::intercept
