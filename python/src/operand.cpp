#include "operand.hpp"

#include "expression.hpp"
#include "gil.hpp"

namespace clarion::python {

Operand::Operand(const Role& role, nb::handle given)
    : buffer(BoundArray::in(given)),
      array(buffer != nullptr ? std::nullopt : std::optional(Array::input(role, given).packed())),
      dtype(array ? array->dtype() : buffer->dtype) {
    require_real(role, dtype);
    if (array) host = {dtype.type, array->data(), array->size()};
}

Context Operand::context(const DeviceChoice& device, nb::handle out) const {
    const BoundArray* placed = buffer != nullptr ? buffer : BoundArray::in(out);
    return without_gil([&] {
        Context chosen = placed != nullptr ? device.require_includes(placed->context) : device.context();
        if (buffer == nullptr) chosen.finish(check_signals);
        return chosen;
    });
}

}  // namespace clarion::python
