#include "values.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clarion::python {

void Role::refuse(std::string_view complaint) const {
    throw ArgumentError(fmt::format("{}(): '{}' {}", call, name, complaint));
}

void Role::refuse_type(std::string_view wanted, nb::handle given) const {
    refuse(fmt::format("must be {}, but is of type {}", wanted, nb::inst_name(given).c_str()));
}

std::int64_t count_from(const Role& role, nb::handle given, std::int64_t most) {
    const nb::object integer = nb::steal(PyNumber_Index(given.ptr()));
    if (!integer.is_valid()) {
        PyErr_Clear();
        role.refuse_type("an integer", given);
    }
    int overflow = 0;
    const std::int64_t count = PyLong_AsLongLongAndOverflow(integer.ptr(), &overflow);
    if (overflow == 0 && count >= 0 && count <= most) return count;
    const std::string range = most == INT64_MAX && overflow <= 0 ? "0 or more" : fmt::format("0 to {}", most);
    role.refuse(fmt::format("must be {}, but is {}", range, nb::str(integer).c_str()));
}

std::vector<std::int64_t> counts_from(const Role& role, nb::handle given) {
    if (!is_tuple_or_list(given)) return {count_from(role, given)};
    std::vector<std::int64_t> counts;
    for (const nb::handle item : given) counts.push_back(count_from(role, item));
    return counts;
}

std::optional<PlainNumber> number_from(nb::handle given) {
    if (PyFloat_Check(given.ptr())) return PyFloat_AsDouble(given.ptr());
    if (std::int64_t integer = 0; nb::try_cast(given, integer)) return integer;
    if (std::uint64_t large = 0; nb::try_cast(given, large)) return large;
    if (PyLong_Check(given.ptr())) {
        const double real = PyLong_AsDouble(given.ptr());
        if (PyErr_Occurred() != nullptr) throw nb::python_error();
        return real;
    }
    const nb::object real_type = nb::module_::import_("numbers").attr("Real");
    if (nb::isinstance(given, real_type)) return nb::cast<double>(nb::float_(given));
    return std::nullopt;
}

Argument number_as(const Role& role, DType type, PlainNumber number) {
    const Parameter parameter{std::string(role.name), type.kernel_name(), Parameter::Space::value, false,
                              type};
    return Argument::from_numbers(role.call, 0, parameter, {&number, 1});
}

bool is_tuple_or_list(nb::handle given) {
    return PyTuple_Check(given.ptr()) || PyList_Check(given.ptr());
}

std::size_t choice_among(const Role& role, std::string_view given,
                         std::initializer_list<std::string_view> names) {
    const auto* found = std::ranges::find(names, given);
    if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
    role.refuse(fmt::format("must be one of '{}', but is '{}'", fmt::join(names, "', '"), given));
}

nb::str lenient_text(std::string_view text) {
    PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace");
    if (decoded == nullptr) throw nb::python_error();
    return nb::steal<nb::str>(decoded);
}

}  // namespace clarion::python
