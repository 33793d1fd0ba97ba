#pragma once

// Pinned memory, and the copies that do not block.

#include <clarion/context.hpp>

#include "array.hpp"

namespace clarion::python {

/// Python's Pinned.
struct BoundPinned {
    Context context;
    std::shared_ptr<const Pinned<std::byte>> memory;  ///< Dropped with the GIL, which it releases to wait.
    Shape shape;
    Dtype dtype;
};

/// Context.pinned().
BoundPinned make_pinned(const Context& context, nb::handle shape, nb::handle dtype);

/// Context.copy(), with errors that name `call`.
Event start_copy(std::string_view call, const Context& queue, nb::handle source, nb::handle destination);

}  // namespace clarion::python
