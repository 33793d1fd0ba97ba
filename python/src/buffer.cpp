#include "buffer.hpp"

#include <fmt/core.h>
#include <nanobind/stl/string.h>

#include <bit>

#include "gil.hpp"

namespace clarion::python {

namespace {

std::size_t element_count(Sizes shape) {
    std::size_t count = 1;
    for (const std::intptr_t size : shape) {
        if (size != 0 && count > SIZE_MAX / static_cast<std::size_t>(size))
            throw ArgumentError(
                fmt::format("a Buffer of shape {} is larger than any memory", shape_text(shape)));
        count *= static_cast<std::size_t>(size);
    }
    return count;
}

DeviceArray suitable_buffer(const Role& role, const DeviceArray& given, const Context& context, Sizes shape,
                            const Dtype& dtype) {
    given.require_in(role, context);
    require_like(role, given.shape, given.dtype, shape, dtype);
    return given;
}

nb::object download(const DeviceArray& self, nb::handle out) {
    const Array array = host_result({"download", "out"}, out, self.shape, self.dtype);
    self.read(array);
    return array.object();
}

nb::object as_array(const DeviceArray& self, nb::handle dtype, nb::handle copy) {
    if (copy.is(Py_False))
        Role{"__array__", "copy"}.refuse("is False, but a Buffer's values must be downloaded");
    nb::object array = download(self, nb::none());
    return dtype.is_none() ? array : array.attr("astype")(dtype, nb::arg("copy") = false);
}

void overwrite(const DeviceArray& self, nb::handle given) {
    const Role role{"write", "array"};
    const Array array = Array::input(role, given);
    require_like(role, array.shape(), array.dtype(), self.shape, self.dtype);
    self.write(array);
}

Event fill(const DeviceArray& self, nb::handle value) {
    if (is_ndarray(value)) Array::input({"fill", "value"}, value);  // Refuses a masked one.
    const std::size_t size = self.dtype.type.size;
    if (!std::has_single_bit(size) || size > sizeof(detail::ValueBytes)) {
        throw ArgumentError(
            fmt::format("fill(): OpenCL fills only with elements of 1, 2, 4, ... 128 bytes, but these have "
                        "{}; use write()",
                        size));
    }
    const bool holds_numbers = self.dtype.kind == 'i' || self.dtype.kind == 'u' || self.dtype.kind == 'f';
    if (const auto number = number_from(value); number && holds_numbers) {
        const detail::ValueBytes bytes = number_as({"fill", "value"}, self.dtype.type, *number);
        return without_gil([&] { return self.memory.fill(bytes.data(), size); });
    }
    const Array element = Array::empty({}, self.dtype);
    element.object()[nb::tuple()] = value;
    return without_gil([&] { return self.memory.fill(element.data(), size); });
}

DeviceArray reshape(const DeviceArray& self, const nb::args& shape) {
    // NumPy knows the rules, and applies them to an array that takes no memory.
    const nb::object model =
        nb::module_::import_("numpy").attr("broadcast_to")(false, tuple_of<std::intptr_t>(self.shape));
    const Array reshaped = Array::input({}, model.attr("reshape")(*shape));
    return {self.context, self.memory, {reshaped.shape().begin(), reshaped.shape().end()}, self.dtype};
}

}  // namespace

DeviceArray DeviceArray::allocate(const Context& context, Sizes shape, const Dtype& dtype) {
    const std::size_t count = element_count(shape);
    return {context,
            detail::Memory::allocate(detail::Access::queue(context), count, dtype.type.size),
            {shape.begin(), shape.end()},
            dtype};
}

DeviceArray DeviceArray::upload(const Context& context, const Array& array) {
    DeviceArray buffer = allocate(context, array.shape(), array.dtype());
    buffer.write(array);
    return buffer;
}

const DeviceArray* DeviceArray::in(nb::handle given) {
    return nb::isinstance<DeviceArray>(given) ? &nb::cast<const DeviceArray&>(given) : nullptr;
}

// A transfer cannot be interrupted, so both first wait for the kernels that it would queue behind.

void DeviceArray::write(const Array& array) const {
    const Array packed = array.packed();
    without_gil([&] {
        context.finish(check_signals);
        memory.write(packed.data(), memory.size(), 0, 1);
    });
}

void DeviceArray::read(const Array& array) const {
    const Array packed = array.packed_or_empty();
    without_gil([&] {
        context.finish(check_signals);
        memory.read(packed.data(), memory.size(), 0, 1);
    });
    array.take_back(packed);
}

void DeviceArray::require_in(const Role& role, const Context& wanted) const {
    if (context.queue_handle() == wanted.queue_handle()) return;
    role.refuse(fmt::format("is on {}, but the other Buffers are on {}; download() it, or upload it there",
                            context.device().label(), wanted.device().label()));
}

DeviceResult::DeviceResult(const Role& role, nb::handle out, const Context& context, Sizes shape,
                           const Dtype& dtype)
    : out_(out),
      host_(out.is_none() || DeviceArray::in(out) != nullptr
                ? std::nullopt
                : std::optional(host_result(role, out, shape, dtype))),
      buffer_(out.is_none() || host_ ? DeviceArray::allocate(context, shape, dtype)
                                     : suitable_buffer(role, *DeviceArray::in(out), context, shape, dtype)) {}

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
    nb::class_<DeviceArray>(module, "Buffer", "An array on a device, from Context.upload() or allocate().")
        .def_prop_ro("context", [](const DeviceArray& self) { return self.context; })
        .def_prop_ro("shape", [](const DeviceArray& self) { return tuple_of<std::intptr_t>(self.shape); })
        .def_prop_ro("dtype", [](const DeviceArray& self) { return self.dtype.object; })
        .def_prop_ro("ndim", [](const DeviceArray& self) { return self.shape.size(); })
        .def_prop_ro("size", [](const DeviceArray& self) { return element_count(self.shape); })
        .def_prop_ro("nbytes", [](const DeviceArray& self) { return self.memory.size(); })
        .def("download", download, "out"_a = nb::none(), "Waits for the device, and gives the values.")
        .def("write", overwrite, "array"_a,
             "Overwrites the values with an array of the same shape and dtype.")
        .def("fill", fill, "value"_a, "Sets every element, without waiting.")
        .def("reshape", reshape, "shape"_a, "The same memory in another shape.")
        .def("__array__", as_array, "dtype"_a = nb::none(), "copy"_a = nb::none())
        .def("__len__",
             [](const DeviceArray& self) {
                 if (self.shape.empty()) throw nb::type_error("len() of a Buffer with no dimensions");
                 return self.shape.front();
             })
        .def("__repr__", [](const DeviceArray& self) {
            return fmt::format("<clarion.Buffer of {} {} on {}>", self.dtype.name(), shape_text(self.shape),
                               self.context.device().label());
        });
}

}  // namespace clarion::python
