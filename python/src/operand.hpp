#pragma once

#include <optional>

#include "buffer.hpp"
#include "device_choice.hpp"

namespace clarion::python {

/// The one array of numbers that a call takes: a Buffer, or else a packed host array.
struct Operand {
    Operand(const Role& role, nb::handle given);

    /// Where the call runs: with this Buffer, else with `out` if that is one, else as `device` says. For a
    /// host array it waits for the queue, since an operator's own waits cannot be interrupted.
    [[nodiscard]] Context context(const DeviceChoice& device, nb::handle out) const;

    [[nodiscard]] std::size_t size() const { return buffer ? buffer->array.size() : host.size; }

    const BoundArray* buffer;
    std::optional<Array> array;
    Dtype dtype;
    AnySpan host{};  ///< The elements of `array`.
};

}  // namespace clarion::python
