#pragma once

// Makes the layer's record of a handle, by asking the driver about it.

#include "intercept/mirror/objects.hpp"

namespace clarion::intercept {

/// Registers a handle that the driver has just given the program. `parents` adds to those that the driver
/// names, for some leave one out.
std::shared_ptr<Object> mirror(ObjectType type, void* handle, Tracking tracking,
                               const channel::CallStack& created = {},
                               std::vector<std::shared_ptr<Object>> parents = {});

/// The quick way for a command's event.
void mirror_event(cl_event event, const std::shared_ptr<Queue>& queue, const channel::CallStack& created);

void mirror_allocation(Context& context, void* start, std::size_t size, const char* noun,
                       const channel::CallStack& created);

/// The record of a handle that the driver vouches for, adopted if there is none.
std::shared_ptr<Object> known_object(ObjectType type, void* handle);

/// Registers every platform, or every root device: the program can learn of them in ways that the layer
/// does not follow.
void mirror_permanent_objects(ObjectType type);

const char* noun_of(ObjectType type);

/// Whether the context's kernels may be given any of the host's memory.
bool shares_host_memory(cl_context context);

/// The allocation that holds the address. A freed one counts only where nothing else that is usable could
/// have taken its place unseen.
std::shared_ptr<SvmAllocation> find_svm_for_use(const void* address, cl_context context);

}  // namespace clarion::intercept
