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
    nb::object loan{};  ///< Keeps another library's memory, if it lies in that.

    static BoundArray allocate(const Context& context, Sizes shape, const Dtype& dtype);
    static BoundArray upload(const Context& context, const Array& host);

    /// Null for any other object.
    static const BoundArray* in(nb::handle given);

    /// Both take an array of the same shape and dtype, in any layout.
    void write(const Array& host) const;
    void read(const Array& host) const;

    /// Some of the bytes, in any shape and dtype that take them all.
    [[nodiscard]] BoundArray part(std::size_t offset, std::size_t size, Shape shape, const Dtype& type) const;

    /// Without the GIL. A transfer cannot be interrupted, so this first waits for what it would queue behind.
    void wait() const;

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

// What Buffer, Texture and Pinned have in common.

/// One stretch of an array, in bytes.
struct Block {
    std::size_t offset;
    std::size_t size;
    Shape shape;
};

/// What `array[key]` picks.
Block block_at(Sizes shape, const Dtype& dtype, nb::handle key);

/// One of Python's numbers or of NumPy's scalars.
bool is_scalar(nb::handle given);

/// An array with no axes. Refuses a number that the dtype cannot hold.
Array element_from(const Role& role, const Dtype& dtype, nb::handle given);

std::size_t length_of(Sizes shape);

/// __iter__ for an object with a length and indices.
nb::object rows_of(nb::handle self);

/// __array__ for an object with download().
nb::object download_as_array(nb::handle self, nb::handle dtype, nb::handle copy);

/// "<clarion.Buffer of float32 (3, 4) on device 0 (...)>".
nb::str array_text(nb::handle self, const Context& context, Sizes shape, const Dtype& dtype);

template <class Bound>
void define_array_members(nb::class_<Bound>& type) {
    type.def_prop_ro(
            "context", [](const Bound& self) { return self.context; }, doc::Buffer_context)
        .def_prop_ro(
            "shape", [](const Bound& self) { return tuple_of<std::size_t>(self.shape); }, doc::Buffer_shape)
        .def_prop_ro(
            "dtype", [](const Bound& self) { return self.dtype.object; }, doc::Buffer_dtype)
        .def_prop_ro(
            "nbytes", [](const Bound& self) { return size_in_bytes({}, self.shape, self.dtype); },
            doc::Buffer_nbytes)
        .def("__repr__", [](nb::pointer_and_handle<Bound> self) {
            return array_text(self.h, self.p->context, self.p->shape, self.p->dtype);
        });
}

}  // namespace clarion::python
