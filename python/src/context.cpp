#include <fmt/core.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include "buffer.hpp"
#include "device_choice.hpp"
#include "gil.hpp"
#include "launch.hpp"
#include "lent_arrays.hpp"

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
    const std::vector<std::int64_t> sizes = counts_from({"allocate", "shape"}, shape);
    return BoundArray::allocate(self, Shape(sizes.begin(), sizes.end()),
                                Dtype::from({"allocate", "dtype"}, dtype));
}

BoundArray upload(const Context& self, nb::handle array) {
    return BoundArray::upload(self, Array::input({"upload", "array"}, array));
}

}  // namespace

void bind_context(nb::module_& module) {
    using namespace nb::literals;
    nb::class_<SetupCounts>(module, "SetupCounts", "How much set-up a Context has done so far.")
        .def_ro("programs_compiled", &SetupCounts::programs_compiled)
        .def_ro("programs_loaded", &SetupCounts::programs_loaded)
        .def_ro("buffers_allocated", &SetupCounts::buffers_allocated);

    nb::class_<Context>(
        module, "Context",
        "A device with its queue and built programs. All Contexts for one device share those.")
        .def("__init__", make_context, "device"_a = nb::none())
        .def_prop_ro("device", &Context::device)
        .def("build", build, "source"_a, "options"_a = "", "Compiles OpenCL C, or finds it in the cache.")
        .def("build_file", build_file, "path"_a, "options"_a = "", "As build(), from a file.")
        .def("load", load, "binary"_a,
             "Opens what Program.binary() gave on the same device model and driver.")
        .def("load_file", load_file, "path"_a, "Opens what Program.save() wrote.")
        .def("allocate", allocate, "shape"_a, "dtype"_a, "A Buffer with unspecified contents.")
        .def("upload", upload, "array"_a, "A Buffer with the array's shape, dtype and values.")
        .def(
            "flush", [](const Context& self) { without_gil([&] { self.flush(); }); },
            "Has the device start on queued work now.")
        .def("finish", LentArrays::finish, "Waits for all queued work; raises if any of it failed.")
        .def("setup_counts", &Context::setup_counts)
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
