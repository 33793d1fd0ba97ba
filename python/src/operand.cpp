#include "operand.hpp"

#include <fmt/core.h>

#include "gil.hpp"

namespace clarion::python {

Operand::Operand(const Role& role, nb::handle given)
    : buffer(BoundArray::in(given)),
      array(buffer != nullptr ? std::nullopt : std::optional(Array::input(role, given).packed())),
      dtype(array ? array->dtype() : buffer->dtype) {
    require_numbers(role, dtype);
    if (array) host = {dtype.type, array->data(), array->size()};
}

Context Operand::context(const DeviceChoice& device, nb::handle out) const {
    const BoundArray* placed = buffer != nullptr ? buffer : BoundArray::in(out);
    return without_gil([&] {
        Context chosen = placed != nullptr ? placed->context : device.context();
        if (placed != nullptr) device.require_includes(chosen);
        if (buffer == nullptr) chosen.finish(check_signals);
        return chosen;
    });
}

void require_numbers(const Role& role, const Dtype& dtype) {
    if (dtype.kind == 'c' || dtype.kind == 'V')
        role.refuse(fmt::format("must hold integers or real numbers, but has the dtype {}", dtype.name()));
}

}  // namespace clarion::python
