// What clarion/_profiler.py is made of.

#include <fmt/core.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <clarion/profiler.hpp>

#include "gil.hpp"

namespace clarion::python {

void bind_profiler(nb::module_& module) {
    using namespace nb::literals;
    nb::class_<Timing>(module, "Timing", doc::Timing)
        .def_prop_ro(
            "kind",
            [](const Timing& self) { return self.kind == Timing::Kind::kernel ? "kernel" : "transfer"; },
            doc::Timing_kind)
        .def_ro("name", &Timing::name, doc::Timing_name)
        .def_ro("device", &Timing::device, doc::Timing_device)
        .def_ro("queue", &Timing::queue, doc::Timing_queue)
        .def_ro("nbytes", &Timing::bytes, doc::Timing_nbytes)
        .def_prop_ro(
            "start", [](const Timing& self) { return self.start.count(); }, doc::Timing_start)
        .def_prop_ro(
            "duration", [](const Timing& self) { return self.duration.count(); }, doc::Timing_duration)
        .def("__repr__", [](const Timing& self) {
            return fmt::format("<clarion.Timing of {}: {:.3f} ms>", self.name, self.duration.count());
        });

    nb::class_<Profiler>(module, "_Recording")
        .def(nb::init<const Context&>(), "context"_a)
        .def("timings",
             [](const Profiler& self) { return without_gil([&] { return self.timings(check_signals); }); })
        .def_static(
            "table", [](const std::vector<Timing>& timings) { return profile_table(timings); }, "timings"_a)
        .def_static(
            "trace", [](const std::vector<Timing>& timings) { return profile_trace(timings); }, "timings"_a);
}

}  // namespace clarion::python
