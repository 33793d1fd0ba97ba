#pragma once

#include <clarion/context.hpp>

#include "array.hpp"

namespace clarion::python {

/// Python's Buffer: a DeviceArray with its Context, and with NumPy's view of its type, which knows a bool
/// from a byte and a structure's fields. Its functions take and release the GIL themselves.
struct BoundArray {
    Context context;
    DeviceArray array;
    Dtype dtype;

    static BoundArray allocate(const Context& context, Sizes shape, const Dtype& dtype);
    static BoundArray upload(const Context& context, const Array& host);

    /// Null for any other object.
    static const BoundArray* in(nb::handle given);

    /// Both take an array of the same shape and dtype, in any layout.
    void write(const Array& host) const;
    void read(const Array& host) const;

    /// Refuses a Buffer that is not where the call's other Buffers are.
    void require_in(const Role& role, const Context& wanted) const;
};

/// Where an operator that runs on Buffers leaves its result: in `out`, which is None, a Buffer or an array.
class DeviceResult {
public:
    DeviceResult(const Role& role, nb::handle out, const Context& context, Sizes shape, const Dtype& dtype);

    [[nodiscard]] const BoundArray& buffer() const { return buffer_; }

    /// After the launch: `out`, or else a new Buffer or a new array.
    nb::object deliver(bool on_host) &&;

private:
    nb::handle out_;
    std::optional<Array> host_;
    BoundArray buffer_;
};

/// `out` if it suits a result of this shape and dtype, or a new array for None.
Array host_result(const Role& role, nb::handle out, Sizes shape, const Dtype& dtype);

}  // namespace clarion::python
