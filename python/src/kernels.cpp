// Programs, kernels, and what a launch takes and gives.

#include <fmt/core.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "gil.hpp"
#include "keep_alive.hpp"
#include "launch.hpp"

namespace clarion::python {

namespace {

/// `Range(w, h)` or `Range((w, h))`.
std::vector<std::int64_t> sizes_from(std::string_view call, const nb::args& sizes) {
    return counts_from({call, "sizes"}, sizes.size() == 1 ? nb::handle(sizes[0]) : nb::handle(sizes));
}

std::vector<std::int64_t> some_sizes_from(std::string_view call, const nb::args& given) {
    std::vector<std::int64_t> sizes = sizes_from(call, given);
    if (sizes.empty()) Role{call, "sizes"}.refuse("is empty; give one for each dimension");
    return sizes;
}

/// One for each dimension.
std::vector<std::int64_t> sizes_in(const Range& range, const Range::Sizes& sizes) {
    return {sizes.begin(), sizes.begin() + range.dimensions()};
}

template <bool RoundUp>
Range grouped(const Range& range, const nb::args& sizes) {
    return Range::of(sizes_in(range, range.items()),
                     some_sizes_from(RoundUp ? "rounded_up_to" : "in_groups_of", sizes), RoundUp,
                     sizes_in(range, range.offset()));
}

Range starting_at(const Range& range, const nb::args& ids) {
    return Range::of(sizes_in(range, range.items()),
                     range.has_group() ? sizes_in(range, range.group()) : std::vector<std::int64_t>(), false,
                     some_sizes_from("starting_at", ids));
}

Range range_from(const Kernel& kernel, nb::handle range) {
    if (nb::isinstance<Range>(range)) return nb::cast<const Range&>(range);
    const Role role{kernel.name(), "range"};
    if (is_ndarray(range) || (!is_tuple_or_list(range) && PyIndex_Check(range.ptr()) == 0))
        role.refuse_type("a count of work-items, a tuple of them or a Range, before the arguments", range);
    return Range::of(counts_from(role, range));
}

/// The arguments in the order of the kernel's parameters, by Python's own rules.
nb::tuple in_order(const Kernel& kernel, const nb::args& positional, const nb::kwargs& named) {
    const std::span<const Parameter> parameters = kernel.parameters();
    if (named.empty()) return positional;
    const auto refusal = [&](std::string_view fault, std::string_view name) {
        return ArgumentError(fmt::format("{} {} '{}'", kernel.signature(), fault, name),
                             CL_INVALID_KERNEL_ARGS);
    };
    for (const auto [key, value] : named) {
        const auto name = nb::cast<std::string_view>(key);
        const auto found = std::ranges::find(parameters, name, &Parameter::name);
        if (found == parameters.end()) throw refusal("has no parameter", name);
        if (found - parameters.begin() < std::ssize(positional)) throw refusal("got two arguments for", name);
    }
    nb::list all(positional);
    for (const Parameter& parameter : parameters.subspan(positional.size())) {
        if (!named.contains(parameter.name.c_str())) throw refusal("got no argument for", parameter.name);
        all.append(named[parameter.name.c_str()]);
    }
    return nb::tuple(all);
}

Event call_kernel(const BoundKernel& self, nb::handle range, const nb::args& positional,
                  const nb::kwargs& named) {
    return launch(self, range_from(self.kernel, range), in_order(self.kernel, positional, named), Timed::yes);
}

void submit_kernel(const BoundKernel& self, nb::handle range, const nb::args& positional,
                   const nb::kwargs& named) {
    launch(self, range_from(self.kernel, range), in_order(self.kernel, positional, named), Timed::no);
}

nb::dict parameters_of(const BoundKernel& self) {
    nb::dict types;
    for (const Parameter& parameter : self.kernel.parameters())
        types[parameter.name.c_str()] = parameter.declared_type();
    return types;
}

void bind_range(nb::module_& module) {
    using namespace nb::literals;
    nb::class_<Range>(module, "Range", doc::Range)
        .def(
            "__init__",
            [](Range* self, const nb::args& sizes) {
                new (self) Range(Range::of(sizes_from("Range", sizes)));
            },
            "sizes"_a)
        .def("in_groups_of", grouped<false>, "sizes"_a, doc::Range_in_groups_of)
        .def("rounded_up_to", grouped<true>, "sizes"_a, doc::Range_rounded_up_to)
        .def("starting_at", starting_at, "sizes"_a, doc::Range_starting_at)
        .def_prop_ro(
            "items",
            [](const Range& self) { return tuple_of(std::span(self.items().data(), self.dimensions())); },
            doc::Range_items)
        .def_prop_ro(
            "offset",
            [](const Range& self) { return tuple_of(std::span(self.offset().data(), self.dimensions())); },
            doc::Range_offset)
        .def_prop_ro(
            "group",
            [](const Range& self) -> nb::object {
                if (!self.has_group()) return nb::none();
                return tuple_of(std::span(self.group().data(), self.dimensions()));
            },
            doc::Range_group)
        .def("__repr__",
             [](const Range& self) { return fmt::format("<clarion.Range {}>", to_string(self)); });
}

void make_local(LocalMemory* self, nb::handle count, nb::handle dtype) {
    new (self)
        LocalMemory{size_from({"Local", "count"}, count),
                    dtype.is_none() ? std::nullopt : std::optional(Dtype::from({"Local", "dtype"}, dtype))};
}

BoundKernel kernel_named(const BoundProgram& self, std::string_view name) {
    return {self.context, without_gil([&] { return self.program.kernel(name); }),
            self.program.assumed_alignment()};
}

nb::bytes binary_of(const BoundProgram& self) {
    const std::vector<std::byte> binary = without_gil([&] { return self.program.binary(); });
    return nb::bytes(binary.data(), binary.size());
}

void wait_for_event(const Event& self) {
    without_gil([&] { self.wait(check_signals); });
    drop_finished();
}

double elapsed(const Event& self) {
    wait_for_event(self);
    return self.elapsed().count();
}

}  // namespace

void bind_kernels(nb::module_& module) {
    using namespace nb::literals;
    bind_range(module);

    nb::class_<LocalMemory>(module, "Local", doc::Local)
        .def("__init__", make_local, "count"_a, "dtype"_a = nb::none());

    nb::class_<Event>(module, "Event", doc::Event)
        .def("wait", wait_for_event, doc::Event_wait)
        .def(
            "is_done", [](const Event& self) { return without_gil([&] { return self.is_done(); }); },
            doc::Event_is_done)
        .def_prop_ro(
            "handle", [](const Event& self) { return address_of(self.handle()); }, doc::Event_handle)
        .def("elapsed", elapsed, doc::Event_elapsed)
        .def("through", &Event::through, "last"_a, doc::Event_through);

    nb::class_<BoundKernel>(module, "Kernel", doc::Kernel)
        .def("__call__", call_kernel, nb::sig("def __call__(self, range, /, *arguments, **named) -> Event"),
             doc::Kernel_call)
        .def("submit", submit_kernel, nb::sig("def submit(self, range, /, *arguments, **named) -> None"),
             doc::Kernel_submit)
        .def(
            "on",
            [](const BoundKernel& self, const Context& queue) {
                return BoundKernel{queue, self.kernel.on(queue), self.alignment};
            },
            "queue"_a, doc::Kernel_on)
        .def_prop_ro("parameters", parameters_of, doc::Kernel_parameters)
        .def_prop_ro(
            "name", [](const BoundKernel& self) { return self.kernel.name(); }, doc::Kernel_name)
        .def_prop_ro(
            "signature", [](const BoundKernel& self) { return self.kernel.signature(); },
            doc::Kernel_signature)
        .def_prop_ro(
            "fully_checked", [](const BoundKernel& self) { return self.kernel.fully_checked(); },
            doc::Kernel_fully_checked)
        .def_prop_ro(
            "max_group_size", [](const BoundKernel& self) { return self.kernel.max_group_size(); },
            doc::Kernel_max_group_size)
        .def("__repr__", [](const BoundKernel& self) {
            return fmt::format("<clarion.Kernel {}>", self.kernel.signature());
        });

    nb::class_<BoundProgram>(module, "Program", doc::Program)
        .def("kernel", kernel_named, "name"_a, doc::Program_kernel)
        .def_prop_ro(
            "kernel_names", [](const BoundProgram& self) { return self.program.kernel_names(); },
            doc::Program_kernel_names)
        .def_prop_ro(
            "log", [](const BoundProgram& self) { return lenient_text(self.program.log()); },
            doc::Program_log)
        .def("binary", binary_of, doc::Program_binary)
        .def(
            "save",
            [](const BoundProgram& self, const std::filesystem::path& path) {
                without_gil([&] { self.program.save(path); });
            },
            "path"_a, doc::Program_save);
}

}  // namespace clarion::python
