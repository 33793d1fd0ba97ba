// What clarion/capture.py is built on. There is one reader, so Python refuses what the command refuses.

#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>

#include "captured/element_type.hpp"
#include "captured/folder.hpp"
#include "gil.hpp"
#include "values.hpp"

namespace clarion::python {

namespace {

using captured::Folder;

auto contents_of(const Folder& folder, std::size_t launch, std::size_t index, bool is_after) {
    const captured::Storage& storage = folder.manifest().launches.at(launch).storages.at(index);
    auto* array = without_gil([&] {
        return new base::Array(folder.contents(is_after ? storage.after : storage.before, storage.size));
    });
    const nb::capsule owner(array, [](void* held) noexcept { delete static_cast<base::Array*>(held); });
    return nb::ndarray<nb::numpy, std::uint8_t>(array->bytes.data(), {array->bytes.size()}, owner);
}

/// NumPy's name for a lane, and the lanes. Bytes where the type is not known.
nb::tuple element_of(const Folder& folder, std::size_t launch, std::size_t index) {
    const DType type = element_type_of(folder.manifest().launches.at(launch).arguments.at(index));
    return type.lanes() == 0 ? nb::make_tuple("uint8", 1)
                             : nb::make_tuple(DType::of(type.scalar).name(), type.lanes());
}

nb::str source_of(const Folder& folder, std::size_t program, std::size_t unit) {
    return lenient_text(
        flatten(folder.sources(folder.manifest().programs.at(program)).at(unit), captured::LineMarks::no));
}

}  // namespace

void bind_captures(nb::module_& module) {
    nb::class_<Folder>(module, "_CaptureFolder")
        .def(nb::init<std::filesystem::path>(), nb::arg("path"))
        .def("manifest", [](const Folder& folder) { return to_json(folder.manifest()); })
        .def("contents", contents_of, nb::arg("launch"), nb::arg("index"), nb::arg("is_after"))
        .def("element", element_of, nb::arg("launch"), nb::arg("index"))
        .def("source", source_of, nb::arg("program"), nb::arg("unit"));
}

}  // namespace clarion::python
