#pragma once

#include <clarion/context.hpp>

#include <optional>

#include "array.hpp"

namespace clarion::python {

// Python's Program and Kernel, which need their Context for host arrays.

struct BoundProgram {
    Context context;
    Program program;
};

struct BoundKernel {
    Context context;
    Kernel kernel;
    std::size_t alignment;  ///< What the kernel may assume of an array that it borrows.
};

/// Python's Local.
struct LocalMemory {
    std::size_t count;
    std::optional<Dtype> dtype;  ///< None for the parameter's own.
};

/// Queues the kernel. With a host array among the arguments it also waits, and brings the writes back.
Event launch(const BoundKernel& kernel, const Range& range, const nb::tuple& arguments, Timed timed);

}  // namespace clarion::python
