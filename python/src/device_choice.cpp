#include "device_choice.hpp"

#include <fmt/core.h>
#include <nanobind/stl/string_view.h>

#include "gil.hpp"

namespace clarion::python {

DeviceChoice::DeviceChoice(const Role& role, nb::handle given) : role_(role) {
    if (given.is_none()) return;
    if (nb::isinstance<Context>(given)) {
        choice_.emplace<Context>(nb::cast<const Context&>(given));
    } else if (nb::isinstance<DeviceGroup>(given)) {
        choice_.emplace<DeviceGroup>(nb::cast<const DeviceGroup&>(given));
    } else if (nb::isinstance<Device>(given)) {
        choice_.emplace<std::string>(std::to_string(nb::cast<const Device&>(given).index));
    } else if (nb::isinstance<nb::str>(given)) {
        choice_.emplace<std::string>(nb::cast<std::string_view>(given));
    } else if (PyIndex_Check(given.ptr()) != 0 && !PyBool_Check(given.ptr())) {
        choice_.emplace<std::string>(std::to_string(count_from(role, given)));
    } else {
        role.refuse_type("a name, an index, a Device or a Context", given);
    }
}

Context DeviceChoice::context() const {
    if (const auto* text = std::get_if<std::string>(&choice_)) return Context(*text);
    if (const auto* given = std::get_if<Context>(&choice_)) return *given;
    if (is_default()) return {};
    role_.refuse("must be one device, but is a DeviceGroup; take one of its contexts");
}

DeviceGroup DeviceChoice::group() const {
    if (const auto* given = std::get_if<DeviceGroup>(&choice_)) return *given;
    if (const auto* given = std::get_if<Context>(&choice_)) return *given;
    DeviceGroup named =
        is_default() ? DeviceGroup() : DeviceGroup(std::get<std::string>(choice_), warn_of_failure);
    if (named.contexts().size() == 1) return named;
    // A group learns its devices' speeds, so "all" is always the same one.
    static const auto* const all = new DeviceGroup(named.contexts(), warn_of_failure);
    return *all;
}

DeviceGroup DeviceChoice::idle_group() const {
    DeviceGroup chosen = group();
    for (const Context& context : chosen.contexts()) {
        try {
            context.finish(check_signals);
        } catch (const Error&) {
            // Among several devices, the others take over from one that has failed.
            if (chosen.contexts().size() == 1) throw;
        }
    }
    return chosen;
}

Context DeviceChoice::require_includes(const Context& context) const {
    if (is_default()) return context;
    const DeviceGroup chosen = group();
    for (const Context& queue : chosen.contexts()) {
        if (queue.shares_memory_with(context)) return queue;
    }
    role_.refuse(
        fmt::format("is not the Context that holds the Buffers, on {}; leave it out, or download() them",
                    context.device().label()));
}

void warn_of_failure(const DeviceFailure& failure) {
    warn(failure.message);
}

}  // namespace clarion::python
