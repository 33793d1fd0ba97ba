#pragma once

// Plain Python values in and out.

#include <clarion/argument.hpp>
#include <clarion/kernel_shape.hpp>

#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "binding.hpp"

namespace clarion::python {

/// Which argument of which call, for messages.
struct Role {
    std::string_view call;
    std::string_view name;

    /// Throws "call(): 'name' complaint" as an ArgumentError.
    [[noreturn]] void refuse(std::string_view complaint) const;

    /// "must be `wanted`, but is" the type of `given`.
    [[noreturn]] void refuse_type(std::string_view wanted, nb::handle given) const;
};

/// Anything with __index__, from 0 to `most`.
std::int64_t count_from(const Role& role, nb::handle given, std::int64_t most = INT64_MAX);

inline std::size_t size_from(const Role& role, nb::handle given) {
    return static_cast<std::size_t>(count_from(role, given));
}

/// One count, or a tuple or list of them.
std::vector<std::int64_t> counts_from(const Role& role, nb::handle given);

/// The value of an int or a float, of Python's or NumPy's; nothing for any other object.
std::optional<PlainNumber> number_from(nb::handle given);

/// Refuses what the type cannot hold, as a launch does.
Argument number_as(const Role& role, DType type, PlainNumber number);

bool is_tuple_or_list(nb::handle given);

/// The position of `given` among the names.
std::size_t choice_among(const Role& role, std::string_view given,
                         std::initializer_list<std::string_view> names);

/// `names` are in the order of the enumerators.
template <class Enum>
Enum enum_from(const Role& role, std::string_view given, std::initializer_list<std::string_view> names) {
    return static_cast<Enum>(choice_among(role, given, names));
}

inline KernelShape kernel_shape_from(std::string_view call, std::string_view given) {
    return enum_from<KernelShape>({call, "kernel_shape"}, given, {"auto", "gpu", "cpu"});
}

template <class Integer>
nb::tuple tuple_of(std::span<const Integer> numbers) {
    nb::list list;
    for (const Integer number : numbers) list.append(number);
    return nb::tuple(list);
}

/// An OpenCL handle, as ctypes and PyOpenCL take it.
inline std::uintptr_t address_of(const void* handle) {
    return reinterpret_cast<std::uintptr_t>(handle);
}

/// A driver's text need not be UTF-8.
nb::str lenient_text(std::string_view text);

}  // namespace clarion::python
