#include <fmt/core.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include "buffer.hpp"
#include "device_choice.hpp"
#include "gil.hpp"
#include "keep_alive.hpp"
#include "launch.hpp"
#include "texture.hpp"
#include "transfers.hpp"

namespace clarion::python {

namespace {

void make_context(Context* self, nb::handle device) {
    const DeviceChoice choice({"Context", "device"}, device);
    new (self) Context(without_gil([&] { return choice.context(); }));
}

BoundProgram build(const Context& self, std::string_view source, std::string_view options) {
    return {self, without_gil([&] { return self.build(source, options); })};
}

BoundProgram build_file(const Context& self, const std::filesystem::path& path, std::string_view options) {
    return {self, without_gil([&] { return self.build_file(path, options); })};
}

BoundProgram load(const Context& self, const nb::bytes& binary) {
    const std::span bytes(static_cast<const std::byte*>(binary.data()), binary.size());
    return {self, without_gil([&] { return self.load(bytes); })};
}

BoundProgram load_file(const Context& self, const std::filesystem::path& path) {
    return {self, without_gil([&] { return self.load_file(path); })};
}

BoundArray allocate(const Context& self, nb::handle shape, nb::handle dtype) {
    return BoundArray::allocate(self, shape_from({"allocate", "shape"}, shape),
                                Dtype::from({"allocate", "dtype"}, dtype));
}

BoundArray upload(const Context& self, nb::handle array) {
    return BoundArray::upload(self, Array::input({"upload", "array"}, array));
}

void finish_queue(const Context& self) {
    without_gil([&] { self.finish(check_signals); });
    drop_finished();
}

void queue_behind(const Context& self, nb::handle earlier) {
    if (const BoundArray* buffer = BoundArray::in(earlier)) {
        without_gil([&] { self.wait_for(buffer->array.bytes()); });
    } else if (nb::isinstance<BoundTexture>(earlier)) {
        const Texture& texture = nb::cast<const BoundTexture&>(earlier).texture;
        without_gil([&] { self.wait_for(texture); });
    } else if (nb::isinstance<Event>(earlier)) {
        const auto& event = nb::cast<const Event&>(earlier);
        without_gil([&] { self.wait_for(event); });
    } else {
        Role{"wait_for", "earlier"}.refuse_type("an Event, a Buffer or a Texture", earlier);
    }
}

Event mark_queue(const Context& self) {
    return without_gil([&] { return self.mark(); });
}

/// Keeps an object until all that is in the queue has ended, which the Event tells.
Event keep_object(const Context& self, nb::handle kept) {
    Event end = mark_queue(self);
    keep_until(end, kept);
    return end;
}

// NOLINTBEGIN(performance-no-int-to-ptr): that is how Python's libraries pass handles.

Context adopt_queue(std::uintptr_t queue) {
    return without_gil([&] { return Context::adopt(reinterpret_cast<cl_command_queue>(queue)); });
}

BoundArray adopt_buffer(const Context& self, std::uintptr_t handle) {
    return {self, DeviceArray(self.adopt_buffer<std::uint8_t>(reinterpret_cast<cl_mem>(handle))),
            Dtype::of_number(Scalar::uint8)};
}

// NOLINTEND(performance-no-int-to-ptr)

}  // namespace

void bind_context(nb::module_& module) {
    using namespace nb::literals;
    nb::class_<SetupCounts>(module, "SetupCounts", doc::SetupCounts)
        .def_ro("programs_compiled", &SetupCounts::programs_compiled, doc::SetupCounts_programs_compiled)
        .def_ro("programs_loaded", &SetupCounts::programs_loaded, doc::SetupCounts_programs_loaded)
        .def_ro("buffers_allocated", &SetupCounts::buffers_allocated, doc::SetupCounts_buffers_allocated);

    nb::class_<Context>(module, "Context", doc::Context)
        .def("__init__", make_context, "device"_a = nb::none())
        .def_prop_ro("device", &Context::device, doc::Context_device)
        .def("build", build, "source"_a, "options"_a = "", doc::Context_build)
        .def("build_file", build_file, "path"_a, "options"_a = "", doc::Context_build_file)
        .def("load", load, "binary"_a, doc::Context_load)
        .def("load_file", load_file, "path"_a, doc::Context_load_file)
        .def("allocate", allocate, "shape"_a, "dtype"_a, doc::Context_allocate)
        .def("upload", upload, "array"_a, doc::Context_upload)
        .def(
            "flush", [](const Context& self) { without_gil([&] { self.flush(); }); }, doc::Context_flush)
        .def("finish", finish_queue, doc::Context_finish)
        .def("texture", make_texture, "shape"_a, "dtype"_a, nb::kw_only(), "kind"_a = "2d",
             "normalised"_a = nb::none(), "order"_a = nb::none(), "access"_a = "read_write",
             doc::Context_texture)
        .def("pinned", make_pinned, "shape"_a, "dtype"_a, doc::Context_pinned)
        .def(
            "copy",
            [](const Context& self, nb::handle source, nb::handle destination) {
                return start_copy("copy", self, source, destination);
            },
            "source"_a, "destination"_a, doc::Context_copy)
        .def(
            "new_queue", [](const Context& self) { return without_gil([&] { return self.new_queue(); }); },
            doc::Context_new_queue)
        .def("mark", mark_queue, doc::Context_mark)
        .def("wait_for", queue_behind, "earlier"_a, doc::Context_wait_for)
        .def("__enter__", [](nb::handle self) { return nb::borrow(self); })
        .def(
            "__exit__",
            [](const Context& self, const nb::args& error) {
                if (error[0].is_none()) finish_queue(self);
            },
            "error"_a)
        .def_prop_ro(
            "handle", [](const Context& self) { return address_of(self.handle()); }, doc::Context_handle)
        .def_prop_ro(
            "queue_handle", [](const Context& self) { return address_of(self.queue_handle()); },
            doc::Context_queue_handle)
        .def_static("_adopt", adopt_queue, "queue"_a)
        .def("_adopt_buffer", adopt_buffer, "handle"_a)
        .def("_shares_memory_with", &Context::shares_memory_with, "other"_a)
        .def("_keep", keep_object, "kept"_a)
        .def("setup_counts", &Context::setup_counts, doc::Context_setup_counts)
        .def(
            "__eq__",
            [](const Context& self, const Context& other) {
                return self.queue_handle() == other.queue_handle();
            },
            nb::is_operator())
        .def("__hash__", [](const Context& self) { return self.device().index; })
        .def("__repr__", [](const Context& self) {
            return fmt::format("<clarion.Context on {}>", self.device().label());
        });
}

}  // namespace clarion::python
