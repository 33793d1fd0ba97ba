#include "transfers.hpp"

#include <fmt/core.h>
#include <nanobind/stl/string.h>

#include <variant>

#include "buffer.hpp"
#include "gil.hpp"
#include "keep_alive.hpp"
#include "texture.hpp"

namespace clarion::python {

namespace {

std::shared_ptr<const Pinned<std::byte>> held_for_python(Pinned<std::byte> memory) {
    return {new Pinned<std::byte>(std::move(memory)),
            [](const Pinned<std::byte>* dropped) { without_gil([&] { delete dropped; }); }};
}

nb::object host_view(nb::pointer_and_handle<BoundPinned> self) {
    const BoundPinned& pinned = *self.p;
    const std::span<std::byte> bytes = without_gil([&] { return pinned.memory->host(check_signals); });
    drop_finished();
    return Array::over(bytes.data(), pinned.shape, pinned.dtype, self.h).object();
}

nb::object pinned_as_array(nb::handle self, nb::handle dtype, nb::handle copy) {
    nb::object view = self.attr("host")();
    const bool converts = !dtype.is_none() && !view.attr("dtype").equal(dtype);
    if (converts && copy.is(Py_False))
        Role{"__array__", "copy"}.refuse("is False, but another dtype needs one");
    if (converts) return view.attr("astype")(dtype);
    return copy.is(Py_True) ? view.attr("copy")() : view;
}

BoundPinned pinned_part(const BoundPinned& self, nb::handle key) {
    const Block block = block_at(self.shape, self.dtype, key);
    return {self.context, held_for_python(self.memory->slice(block.offset, block.size)), block.shape,
            self.dtype};
}

void assign_pinned_part(const BoundPinned& self, nb::handle key, nb::handle value) {
    const BoundPinned part = pinned_part(self, key);
    const Role role{"__setitem__", "value"};
    const Array values = is_scalar(value) ? element_from(role, part.dtype, value)
                                          : Array::input_like(role, value, part.shape, part.dtype);
    nb::cast(part).attr("host")()[nb::ellipsis()] = values.object();
}

/// One end of a copy.
struct CopyEnd {
    using Memory = std::variant<Buffer<std::byte>, Pinned<std::byte>, Texture>;

    Memory memory;
    Sizes shape;
    const Dtype* dtype;
};

CopyEnd copy_end(const Role& role, const Context& queue, nb::handle given) {
    if (const BoundArray* buffer = BoundArray::in(given)) {
        buffer->require_in(role, queue);
        return {buffer->array.bytes(), buffer->array.shape(), &buffer->dtype};
    }
    if (nb::isinstance<BoundPinned>(given)) {
        const auto& pinned = nb::cast<const BoundPinned&>(given);
        return {*pinned.memory, pinned.shape, &pinned.dtype};
    }
    if (nb::isinstance<BoundTexture>(given)) {
        const auto& texture = nb::cast<const BoundTexture&>(given);
        return {texture.texture, texture.shape, &texture.dtype};
    }
    if (is_ndarray(given)) {
        role.refuse(
            "is a NumPy array, which a device cannot reach by itself; keep the values in "
            "context.pinned(shape, dtype) and pass that, or use write() and download(), which wait");
    }
    role.refuse_type("a Buffer, a Texture or Pinned memory", given);
}

}  // namespace

BoundPinned make_pinned(const Context& context, nb::handle given_shape, nb::handle given_dtype) {
    const Role role{"pinned", "shape"};
    const Shape shape = shape_from(role, given_shape);
    const Dtype dtype = Dtype::from({"pinned", "dtype"}, given_dtype);
    const std::size_t size = size_in_bytes(role, shape, dtype);
    drop_finished();
    Pinned<std::byte> memory = without_gil([&] {
        context.finish(check_signals);  // Mapping would queue behind kernels.
        return context.pinned<std::byte>(size);
    });
    return {context, held_for_python(std::move(memory)), shape, dtype};
}

Event start_copy(std::string_view call, const Context& queue, nb::handle source, nb::handle destination) {
    const Role role{call, "destination"};
    const CopyEnd from = copy_end({call, "source"}, queue, source);
    const CopyEnd to = copy_end(role, queue, destination);
    require_like(role, to.shape, *to.dtype, from.shape, *from.dtype);
    const auto copy = [&](const auto& one, const auto& other) -> Event {
        if constexpr (requires { queue.copy(one, other); }) {
            return queue.copy(one, other);
        } else {
            role.refuse(
                "and 'source' are both Textures or both Pinned, which only a Buffer between them can join");
        }
    };
    Event done = without_gil([&] { return std::visit(copy, from.memory, to.memory); });
    for (const nb::handle end : {source, destination}) {
        if (nb::isinstance<BoundPinned>(end)) keep_until(done, end);
    }
    return done;
}

void bind_transfers(nb::module_& module) {
    using namespace nb::literals;
    nb::class_<BoundPinned> pinned(module, "Pinned", doc::Pinned);
    define_array_members(pinned);
    pinned.def("host", host_view, doc::Pinned_host)
        .def("__array__", pinned_as_array, "dtype"_a = nb::none(), "copy"_a = nb::none())
        .def("__iter__", rows_of)
        .def("__len__", [](const BoundPinned& self) { return length_of(self.shape); })
        .def("__getitem__", pinned_part, "key"_a.none())
        .def("__setitem__", assign_pinned_part, "key"_a.none(), "value"_a);
}

}  // namespace clarion::python
