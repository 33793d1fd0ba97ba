#pragma once

// Every object by its handle, and how long it lives: while the program holds a reference or a keeper remains.

#include <mutex>

#include "intercept/mirror/objects.hpp"

namespace clarion::intercept {

/// Guards the objects' changing fields. Call neither the driver nor this file's functions while holding it.
[[nodiscard]] std::unique_lock<std::mutex> lock_objects();

/// Null for a handle never seen. A dead object is only an Object, whatever its type says.
std::shared_ptr<Object> find_object(const void* handle);

/// The allocation, living or freed, that holds the address.
std::shared_ptr<SvmAllocation> find_svm(const void* address);

/// It replaces whatever had its address, and keeps its parents alive.
void add_object(const std::shared_ptr<Object>& object);

/// From now on the object keeps this one alive too.
void add_parent(Object& object, const std::shared_ptr<Object>& parent);

void mark_used(Object& object);

/// Gives up one of the program's references. False if it had none.
bool release_reference(const std::shared_ptr<Object>& object);

void add_keeper(Object& object);
void remove_keeper(const std::shared_ptr<Object>& object);

/// Those that this process made and still holds references to.
std::vector<std::shared_ptr<Object>> objects_held();

std::shared_ptr<const Code> code_of(const Program& program);

}  // namespace clarion::intercept
