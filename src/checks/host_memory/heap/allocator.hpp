#pragma once

// Between the heap library's two files.

#include <cstddef>

namespace clarion::checks::host_memory::heap {

/// Finds the functions that this library hides, unless that is done.
void start();

/// Finds those of operators.cpp. `allocator` is the malloc() that does the work; null under a sanitizer.
void find_operators(const void* allocator);

bool is_same_module(const void* one, const void* other);

/// Records a block and gives it back.
void* allocated(void* block, std::size_t size);

/// free(), for that return address.
void release(void* pointer, void* caller);

}  // namespace clarion::checks::host_memory::heap
