#include <fmt/core.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "device_choice.hpp"
#include "gil.hpp"

namespace clarion::python {

namespace {

void make_group(DeviceGroup* self, nb::handle devices) {
    const Role role{"DeviceGroup", "devices"};
    if (!is_tuple_or_list(devices)) {
        const DeviceChoice choice(role, devices);
        new (self) DeviceGroup(without_gil([&] { return choice.group(); }));
        return;
    }
    std::vector<Context> contexts;
    for (const nb::handle device : devices) {
        const DeviceChoice choice(role, device);
        contexts.push_back(without_gil([&] { return choice.context(); }));
    }
    new (self) DeviceGroup(std::move(contexts), warn_of_failure);
}

/// Calls Python's function for one part, on the device's own thread.
void do_part(nb::handle work, const Context& context, const Part& part) {
    const nb::gil_scoped_acquire gil;
    if (!gil) return;
    try {
        work(context, nb::slice(part.first, part.first + part.count));
    } catch (const nb::python_error& raised) {
        throw_as_own_error(raised);  // The other devices take over only from those.
        throw;
    }
}

void share(const DeviceGroup& self, nb::handle count, const nb::callable& work, const std::string& key,
           nb::handle granularity, nb::handle overhead, nb::handle progress) {
    // C++ tells jobs apart by the type of their function, which here is the same for all.
    const nb::object code = nb::getattr(work, "__code__", work.type());
    const ShareOptions options{.key = fmt::format("{} {}", nb::hash(code), key),
                               .granularity = size_from({"share", "granularity"}, granularity),
                               .overhead = size_from({"share", "overhead"}, overhead),
                               .progress = interruptible({"share", "progress"}, progress)};
    const std::size_t items = size_from({"share", "count"}, count);
    const auto each = [&](const Context& context, const Part& part) {
        do_part(work, context, part);
        context.finish(check_signals);
    };
    try {
        without_gil([&] { self.share(items, each, options); });
    } catch (const Error& error) {
        std::rethrow_if_nested(error);  // Python's own has the traceback.
        throw;
    }
}

}  // namespace

void bind_devices(nb::module_& module) {
    using namespace nb::literals;
    nb::class_<Device>(module, "Device", doc::Device)
        .def_ro("index", &Device::index, doc::Device_index)
        .def_prop_ro(
            "type", [](const Device& self) { return to_string(self.type); }, doc::Device_type)
        .def_ro("name", &Device::name, doc::Device_name)
        .def_ro("vendor", &Device::vendor, doc::Device_vendor)
        .def_ro("version", &Device::version, doc::Device_version)
        .def_ro("driver_version", &Device::driver_version, doc::Device_driver_version)
        .def_ro("platform_name", &Device::platform_name, doc::Device_platform_name)
        .def_ro("platform_version", &Device::platform_version, doc::Device_platform_version)
        .def_ro("pci_address", &Device::pci_address, doc::Device_pci_address)
        .def_ro("extensions", &Device::extensions, doc::Device_extensions)
        .def_ro("available", &Device::available, doc::Device_available)
        .def_ro("fp64", &Device::fp64, doc::Device_fp64)
        .def_ro("images", &Device::images, doc::Device_images)
        .def_ro("shares_host_memory", &Device::shares_host_memory, doc::Device_shares_host_memory)
        .def_ro("global_memory", &Device::global_memory, doc::Device_global_memory)
        .def_ro("local_memory", &Device::local_memory, doc::Device_local_memory)
        .def_ro("constant_memory", &Device::constant_memory, doc::Device_constant_memory)
        .def_ro("max_allocation", &Device::max_allocation, doc::Device_max_allocation)
        .def_ro("buffer_alignment", &Device::buffer_alignment, doc::Device_buffer_alignment)
        .def_ro("clock_mhz", &Device::clock_mhz, doc::Device_clock_mhz)
        .def_ro("compute_units", &Device::compute_units, doc::Device_compute_units)
        .def_ro("max_group_size", &Device::max_group_size, doc::Device_max_group_size)
        .def_prop_ro(
            "max_group_extent",
            [](const Device& self) { return tuple_of<std::size_t>(self.max_group_extent); },
            doc::Device_max_group_extent)
        .def(
            "__eq__", [](const Device& self, const Device& other) { return self.handle == other.handle; },
            nb::is_operator())
        .def("__hash__", [](const Device& self) { return self.index; })
        .def("__repr__", [](const Device& self) {
            return fmt::format("<clarion.Device {}: {} ({})>", self.index, self.name, to_string(self.type));
        });

    module.def(
        "devices", [] { return without_gil(devices); }, doc::devices);
    module.def(
        "driver_problems", [] { return without_gil(driver_problems); }, doc::driver_problems);

    nb::class_<DeviceGroup>(module, "DeviceGroup", doc::DeviceGroup)
        .def("__init__", make_group, "devices"_a.none() = "all")
        .def_prop_ro(
            "contexts", [](const DeviceGroup& self) { return self.contexts(); }, doc::DeviceGroup_contexts)
        .def("with_shares", &DeviceGroup::with_shares, "shares"_a, doc::DeviceGroup_with_shares)
        .def("share", share, "count"_a, "work"_a, nb::kw_only(), "key"_a = "", "granularity"_a = 1,
             "overhead"_a = 0, "progress"_a = nb::none(), doc::DeviceGroup_share);
}

}  // namespace clarion::python
