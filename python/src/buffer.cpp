#include "buffer.hpp"

#include <fmt/core.h>
#include <nanobind/stl/string.h>

#include <algorithm>

#include "gil.hpp"
#include "transfers.hpp"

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

/// With a number, or of two Buffers that have no axes. Any others are equal only if they are one object.
template <int Operation>
nb::object compare_element(const BoundArray& self, nb::handle other) {
    const BoundArray* buffer = BoundArray::in(other);
    const bool are_scalars = buffer != nullptr && buffer->array.shape().empty() && self.array.shape().empty();
    if (!are_scalars && !is_scalar(other)) return nb::not_implemented();
    const nb::object theirs = are_scalars ? only_element(*buffer) : nb::borrow(other);
    const int holds = PyObject_RichCompareBool(only_element(self).ptr(), theirs.ptr(), Operation);
    if (holds < 0) throw nb::python_error();
    return nb::bool_(holds != 0);
}

void overwrite(const BoundArray& self, nb::handle given) {
    self.write(Array::input_like({"write", "array"}, given, self.array.shape(), self.dtype));
}

Event fill(const BoundArray& self, nb::handle value) {
    const Array element = element_from({"fill", "value"}, self.dtype, value);
    return without_gil([&] { return self.array.fill(element.bytes()); });
}

BoundArray reshape(const BoundArray& self, const nb::args& shape) {
    // NumPy knows the rules, and applies them to an array that takes no memory.
    const nb::object model =
        nb::module_::import_("numpy").attr("broadcast_to")(false, tuple_of<std::size_t>(self.array.shape()));
    const Array reshaped = Array::input({}, model.attr("reshape")(*shape));
    return self.part(0, self.array.bytes().size(), {reshaped.shape().begin(), reshaped.shape().end()},
                     self.dtype);
}

BoundArray view_as(const BoundArray& self, nb::handle given) {
    const Role role{"view", "dtype"};
    const Dtype dtype = Dtype::from(role, given);
    if (!nb::module_::import_("numpy").attr("dtype")(given).equal(dtype.object))
        role.refuse("is not in the device's byte order; download() the Buffer and view that");
    Shape shape = self.array.shape();
    const std::size_t row = (shape.empty() ? 1 : shape.back()) * self.dtype.type.size;
    if (shape.empty() ? row != dtype.type.size : row % dtype.type.size != 0)
        role.refuse(fmt::format("is {}, which does not fit a last axis of {} bytes", dtype.name(), row));
    if (!shape.empty()) shape.back() = row / dtype.type.size;
    return self.part(0, self.array.bytes().size(), shape, dtype);
}

BoundArray buffer_part(const BoundArray& self, nb::handle key) {
    const Block block = block_at(self.array.shape(), self.dtype, key);
    return self.part(block.offset, block.size, block.shape, self.dtype);
}

void assign_part(const BoundArray& self, nb::handle key, nb::handle value) {
    const BoundArray part = buffer_part(self, key);
    if (BoundArray::in(value) != nullptr) {
        start_copy("__setitem__", self.context, value, nb::cast(part));
    } else if (is_scalar(value)) {
        fill(part, value);
    } else {
        part.write(Array::input_like({"__setitem__", "value"}, value, part.array.shape(), part.dtype));
    }
}

BoundArray duplicate(const BoundArray& self) {
    BoundArray copy = BoundArray::allocate(self.context, self.array.shape(), self.dtype);
    without_gil([&] { self.context.copy(self.array.bytes(), copy.array.bytes()); });
    return copy;
}

BoundArray in_queue(const BoundArray& self, const Context& queue) {
    return {queue, self.array.on(queue), self.dtype, self.loan};
}

/// For other libraries: the whole buffer's handle, the offset in bytes, and the loan or None.
nb::tuple place_of(const BoundArray& self) {
    const Buffer<std::byte>& bytes = self.array.bytes();
    return nb::make_tuple(address_of(bytes.whole().handle()), bytes.offset_bytes(),
                          self.loan.is_valid() ? self.loan : nb::none());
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

BoundArray BoundArray::part(std::size_t offset, std::size_t size, Shape shape, const Dtype& type) const {
    return {context, {array.bytes().slice(offset, size), type.type, std::move(shape)}, type, loan};
}

void BoundArray::wait() const {
    context.wait_for(array.bytes());
    context.finish(check_signals);
}

void BoundArray::write(const Array& host) const {
    const Array packed = host.packed();
    without_gil([&] {
        wait();
        array.bytes().write(packed.bytes());
    });
}

void BoundArray::read(const Array& host) const {
    const Array packed = host.packed_or_empty();
    without_gil([&] {
        wait();
        array.bytes().read(packed.bytes());
    });
    host.take_back(packed);
}

void BoundArray::require_in(const Role& role, const Context& wanted) const {
    if (context.shares_memory_with(wanted)) return;
    if (context.device().handle == wanted.device().handle) {
        role.refuse(
            "belongs to another OpenCL context or queue than the rest, as PyOpenCL's own arrays do; make "
            "the rest in its `context`, or download() it");
    }
    role.refuse(fmt::format("is on {}, but the rest is on {}; download() it, or upload it there",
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

Block block_at(Sizes shape, const Dtype& dtype, nb::handle key) {
    const nb::object block = nb::module_::import_("clarion._indexing").attr("block_at")(tuple_of(shape), key);
    const Shape picked = shape_from({}, block[1]);
    return {size_from({}, block[0]) * dtype.type.size, size_in_bytes({}, picked, dtype), picked};
}

bool is_scalar(nb::handle given) {
    return is_numpy_scalar(given) || nb::isinstance(given, nb::module_::import_("numbers").attr("Number"));
}

Array element_from(const Role& role, const Dtype& dtype, nb::handle given) {
    // The number in an array is checked like any other, where NumPy's assignment would truncate it.
    const bool is_array = is_ndarray(given) || BoundArray::in(given) != nullptr;
    const nb::object value =
        is_array ? nb::object(Array::input(role, given).object()[nb::tuple()]) : nb::borrow(given);
    Array element = Array::empty({}, dtype);
    const bool holds_numbers = dtype.kind == 'i' || dtype.kind == 'u' || dtype.kind == 'f';
    if (const auto number = number_from(value); number && holds_numbers) {
        const Argument checked = number_as(role, dtype.type, *number);
        std::ranges::copy(checked.value(), element.bytes().begin());
    } else {
        element.object()[nb::tuple()] = value;
    }
    return element;
}

std::size_t length_of(Sizes shape) {
    if (shape.empty()) throw nb::type_error("len() of an array with no dimensions");
    return shape.front();
}

nb::object rows_of(nb::handle self) {
    const nb::module_ builtins = nb::module_::import_("builtins");
    return builtins.attr("map")(self.attr("__getitem__"), builtins.attr("range")(nb::len(self)));
}

nb::object download_as_array(nb::handle self, nb::handle dtype, nb::handle copy) {
    if (copy.is(Py_False))
        Role{"__array__", "copy"}.refuse("is False, but values on a device must be downloaded");
    nb::object array = self.attr("download")();
    return dtype.is_none() ? array : array.attr("astype")(dtype, nb::arg("copy") = false);
}

nb::str array_text(nb::handle self, const Context& context, Sizes shape, const Dtype& dtype) {
    return lenient_text(fmt::format("<{} of {} {} on {}>", nb::inst_name(self).c_str(), dtype.name(),
                                    shape_text(shape), context.device().label()));
}

void bind_buffer(nb::module_& module) {
    using namespace nb::literals;
    nb::class_<BoundArray>(module, "Buffer", doc::Buffer)
        .def_prop_ro(
            "context", [](const BoundArray& self) { return self.context; }, doc::Buffer_context)
        .def_prop_ro(
            "shape", [](const BoundArray& self) { return tuple_of<std::size_t>(self.array.shape()); },
            doc::Buffer_shape)
        .def_prop_ro(
            "dtype", [](const BoundArray& self) { return self.dtype.object; }, doc::Buffer_dtype)
        .def_prop_ro(
            "ndim", [](const BoundArray& self) { return self.array.shape().size(); }, doc::Buffer_ndim)
        .def_prop_ro(
            "size", [](const BoundArray& self) { return self.array.size(); }, doc::Buffer_size)
        .def_prop_ro(
            "nbytes", [](const BoundArray& self) { return self.array.bytes().size(); }, doc::Buffer_nbytes)
        .def("download", download, "out"_a = nb::none(), doc::Buffer_download)
        .def("write", overwrite, "array"_a, doc::Buffer_write)
        .def("fill", fill, "value"_a, doc::Buffer_fill)
        .def("reshape", reshape, "shape"_a, doc::Buffer_reshape)
        .def("view", view_as, "dtype"_a, doc::Buffer_view)
        .def("on", in_queue, "queue"_a, doc::Buffer_on)
        .def("copy", duplicate, doc::Buffer_copy)
        .def(
            "copy_to",
            [](nb::pointer_and_handle<BoundArray> self, nb::handle destination) {
                return start_copy("copy_to", self.p->context, self.h, destination);
            },
            "destination"_a, doc::Buffer_copy_to)
        .def_prop_ro(
            "handle", [](const BoundArray& self) { return address_of(self.array.bytes().handle()); },
            doc::Buffer_handle)
        .def(
            "_with_loan",
            [](const BoundArray& self, const nb::object& loan) {
                return BoundArray{self.context, self.array, self.dtype, loan};
            },
            "loan"_a)
        .def("_place", place_of)
        .def(
            "_overlaps",
            [](const BoundArray& self, const BoundArray& other) {
                return self.array.bytes().overlaps(other.array.bytes());
            },
            "other"_a)
        .def("__getitem__", buffer_part, "key"_a.none())
        .def("__setitem__", assign_part, "key"_a.none(), "value"_a)
        .def("__array__", download_as_array, "dtype"_a = nb::none(), "copy"_a = nb::none())
        .def(
            "item", [](const BoundArray& self) { return only_element(self).attr("item")(); },
            doc::Buffer_item)
        .def("__float__", [](const BoundArray& self) { return nb::float_(only_element(self)); })
        .def("__int__", [](const BoundArray& self) { return nb::int_(only_element(self)); })
        .def("__bool__", [](const BoundArray& self) { return nb::bool_(only_element(self)); })
        .def("__eq__", compare_element<Py_EQ>, nb::is_operator())
        .def("__ne__", compare_element<Py_NE>, nb::is_operator())
        .def("__lt__", compare_element<Py_LT>, nb::is_operator())
        .def("__le__", compare_element<Py_LE>, nb::is_operator())
        .def("__gt__", compare_element<Py_GT>, nb::is_operator())
        .def("__ge__", compare_element<Py_GE>, nb::is_operator())
        .def("__format__", format_number, "spec"_a)
        .def("__iter__", rows_of)
        .def("__len__", [](const BoundArray& self) { return length_of(self.array.shape()); })
        .def("__repr__", [](nb::pointer_and_handle<BoundArray> self) {
            return array_text(self.h, self.p->context, self.p->array.shape(), self.p->dtype);
        });
}

}  // namespace clarion::python
