#include "buffer.hpp"

#include <fmt/core.h>
#include <nanobind/stl/string.h>

#include "gil.hpp"

namespace clarion::python {

namespace {

BoundArray suitable_buffer(const Role& role, const BoundArray& given, const Context& context, Sizes shape,
                           const Dtype& dtype) {
    given.require_in(role, context);
    require_like(role, given.array.shape(), given.dtype, shape, dtype);
    return given;
}

nb::object download(const BoundArray& self, nb::handle out) {
    const Array array = host_result({"download", "out"}, out, self.array.shape(), self.dtype);
    self.read(array);
    return array.object();
}

nb::object as_array(const BoundArray& self, nb::handle dtype, nb::handle copy) {
    if (copy.is(Py_False))
        Role{"__array__", "copy"}.refuse("is False, but a Buffer's values must be downloaded");
    nb::object array = download(self, nb::none());
    return dtype.is_none() ? array : array.attr("astype")(dtype, nb::arg("copy") = false);
}

/// As a NumPy scalar.
nb::object only_element(const BoundArray& self) {
    if (self.array.size() != 1) {
        throw ArgumentError(fmt::format("only a Buffer of one element is a number, but this has the shape {}",
                                        shape_text(self.array.shape())));
    }
    return download(self, nb::none()).attr("ravel")()[0];
}

nb::object format_number(const BoundArray& self, const nb::str& spec) {
    if (!self.array.shape().empty() && nb::len(spec) == 0) return nb::repr(nb::find(self));
    return only_element(self).attr("__format__")(spec);
}

void overwrite(const BoundArray& self, nb::handle given) {
    const Role role{"write", "array"};
    const Array array = Array::input(role, given);
    require_like(role, array.shape(), array.dtype(), self.array.shape(), self.dtype);
    self.write(array);
}

Event fill(const BoundArray& self, nb::handle value) {
    if (is_ndarray(value)) Array::input({"fill", "value"}, value);  // Refuses a masked one.
    const bool holds_numbers = self.dtype.kind == 'i' || self.dtype.kind == 'u' || self.dtype.kind == 'f';
    if (const auto number = number_from(value); number && holds_numbers) {
        const Argument element = number_as({"fill", "value"}, self.dtype.type, *number);
        return without_gil([&] { return self.array.fill(element.value()); });
    }
    const Array element = Array::empty({}, self.dtype);
    element.object()[nb::tuple()] = value;
    return without_gil([&] { return self.array.fill(element.bytes()); });
}

BoundArray reshape(const BoundArray& self, const nb::args& shape) {
    // NumPy knows the rules, and applies them to an array that takes no memory.
    const nb::object model =
        nb::module_::import_("numpy").attr("broadcast_to")(false, tuple_of<std::size_t>(self.array.shape()));
    const Array reshaped = Array::input({}, model.attr("reshape")(*shape));
    return {self.context,
            {self.array.bytes(), self.dtype.type, {reshaped.shape().begin(), reshaped.shape().end()}},
            self.dtype};
}

}  // namespace

BoundArray BoundArray::allocate(const Context& context, Sizes shape, const Dtype& dtype) {
    return {context, context.allocate(dtype.type, {shape.begin(), shape.end()}), dtype};
}

BoundArray BoundArray::upload(const Context& context, const Array& host) {
    BoundArray buffer = allocate(context, host.shape(), host.dtype());
    buffer.write(host);
    return buffer;
}

const BoundArray* BoundArray::in(nb::handle given) {
    return nb::isinstance<BoundArray>(given) ? &nb::cast<const BoundArray&>(given) : nullptr;
}

// A transfer cannot be interrupted, so both first wait for the kernels that it would queue behind.

void BoundArray::write(const Array& host) const {
    const Array packed = host.packed();
    without_gil([&] {
        context.finish(check_signals);
        array.bytes().write(packed.bytes());
    });
}

void BoundArray::read(const Array& host) const {
    const Array packed = host.packed_or_empty();
    without_gil([&] {
        context.finish(check_signals);
        array.bytes().read(packed.bytes());
    });
    host.take_back(packed);
}

void BoundArray::require_in(const Role& role, const Context& wanted) const {
    if (context.queue_handle() == wanted.queue_handle()) return;
    role.refuse(fmt::format("is on {}, but the other Buffers are on {}; download() it, or upload it there",
                            context.device().label(), wanted.device().label()));
}

DeviceResult::DeviceResult(const Role& role, nb::handle out, const Context& context, Sizes shape,
                           const Dtype& dtype)
    : out_(out),
      host_(out.is_none() || BoundArray::in(out) != nullptr
                ? std::nullopt
                : std::optional(host_result(role, out, shape, dtype))),
      buffer_(out.is_none() || host_ ? BoundArray::allocate(context, shape, dtype)
                                     : suitable_buffer(role, *BoundArray::in(out), context, shape, dtype)) {}

nb::object DeviceResult::deliver(bool on_host) && {
    if (host_) buffer_.read(*host_);
    if (!out_.is_none()) return nb::borrow(out_);
    return on_host ? download(buffer_, out_) : nb::cast(std::move(buffer_));
}

Array host_result(const Role& role, nb::handle out, Sizes shape, const Dtype& dtype) {
    if (out.is_none()) return Array::empty(shape, dtype);
    Array array = Array::output(role, out);
    require_like(role, array.shape(), array.dtype(), shape, dtype);
    return array;
}

void bind_buffer(nb::module_& module) {
    using namespace nb::literals;
    nb::class_<BoundArray>(module, "Buffer", "An array on a device, from Context.upload() or allocate().")
        .def_prop_ro("context", [](const BoundArray& self) { return self.context; })
        .def_prop_ro("shape",
                     [](const BoundArray& self) { return tuple_of<std::size_t>(self.array.shape()); })
        .def_prop_ro("dtype", [](const BoundArray& self) { return self.dtype.object; })
        .def_prop_ro("ndim", [](const BoundArray& self) { return self.array.shape().size(); })
        .def_prop_ro("size", [](const BoundArray& self) { return self.array.size(); })
        .def_prop_ro("nbytes", [](const BoundArray& self) { return self.array.bytes().size(); })
        .def("download", download, "out"_a = nb::none(), "Waits for the device, and gives the values.")
        .def("write", overwrite, "array"_a,
             "Overwrites the values with an array of the same shape and dtype.")
        .def("fill", fill, "value"_a, "Sets every element, without waiting.")
        .def("reshape", reshape, "shape"_a, "The same memory in another shape.")
        .def("__array__", as_array, "dtype"_a = nb::none(), "copy"_a = nb::none())
        .def(
            "item", [](const BoundArray& self) { return only_element(self).attr("item")(); },
            "Waits for the device, and gives the only element as one of Python's numbers.")
        .def("__float__", [](const BoundArray& self) { return nb::float_(only_element(self)); })
        .def("__int__", [](const BoundArray& self) { return nb::int_(only_element(self)); })
        .def("__bool__", [](const BoundArray& self) { return nb::bool_(only_element(self)); })
        .def("__format__", format_number, "spec"_a)
        .def("__len__",
             [](const BoundArray& self) {
                 if (self.array.shape().empty()) throw nb::type_error("len() of a Buffer with no dimensions");
                 return self.array.shape().front();
             })
        .def("__repr__", [](const BoundArray& self) {
            return fmt::format("<clarion.Buffer of {} {} on {}>", self.dtype.name(),
                               shape_text(self.array.shape()), self.context.device().label());
        });
}

}  // namespace clarion::python
