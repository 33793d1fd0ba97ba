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
    nb::class_<Device>(module, "Device", "What a driver says of one device. Sizes are in bytes.")
        .def_ro("index", &Device::index)
        .def_prop_ro("type", [](const Device& self) { return to_string(self.type); })
        .def_ro("name", &Device::name)
        .def_ro("vendor", &Device::vendor)
        .def_ro("version", &Device::version)
        .def_ro("driver_version", &Device::driver_version)
        .def_ro("platform_name", &Device::platform_name)
        .def_ro("platform_version", &Device::platform_version)
        .def_ro("pci_address", &Device::pci_address)
        .def_ro("extensions", &Device::extensions)
        .def_ro("available", &Device::available)
        .def_ro("fp64", &Device::fp64)
        .def_ro("images", &Device::images)
        .def_ro("shares_host_memory", &Device::shares_host_memory)
        .def_ro("global_memory", &Device::global_memory)
        .def_ro("local_memory", &Device::local_memory)
        .def_ro("constant_memory", &Device::constant_memory)
        .def_ro("max_allocation", &Device::max_allocation)
        .def_ro("buffer_alignment", &Device::buffer_alignment)
        .def_ro("clock_mhz", &Device::clock_mhz)
        .def_ro("compute_units", &Device::compute_units)
        .def_ro("max_group_size", &Device::max_group_size)
        .def_prop_ro("max_group_extent",
                     [](const Device& self) { return tuple_of<std::size_t>(self.max_group_extent); })
        .def(
            "__eq__", [](const Device& self, const Device& other) { return self.handle == other.handle; },
            nb::is_operator())
        .def("__hash__", [](const Device& self) { return self.index; })
        .def("__repr__", [](const Device& self) {
            return fmt::format("<clarion.Device {}: {} ({})>", self.index, self.name, to_string(self.type));
        });

    module.def(
        "devices", [] { return without_gil(devices); }, "The devices of every platform.");
    module.def(
        "driver_problems", [] { return without_gil(driver_problems); },
        "One sentence, with the cure, for each driver that is installed but unregistered or fails to load.");

    nb::class_<DeviceGroup>(
        module, "DeviceGroup",
        "Devices that share an operator's work by their measured speed. Keep it: it learns.")
        .def("__init__", make_group, "devices"_a.none() = "all")
        .def_prop_ro("contexts", [](const DeviceGroup& self) { return self.contexts(); })
        .def("with_shares", &DeviceGroup::with_shares, "shares"_a,
             "The same devices, which cut every job in these proportions and measure nothing.")
        .def("share", share, "count"_a, "work"_a, nb::kw_only(), "key"_a = "", "granularity"_a = 1,
             "overhead"_a = 0, "progress"_a = nb::none(),
             "Calls work(context, slice) on parts of range(count), on a thread for each device, and waits.");
}

}  // namespace clarion::python
