#pragma once

// Finds the record of each handle that a call was given, before the driver follows it.

#include <optional>

#include "intercept/call.hpp"

namespace clarion::intercept {

enum class Verdict {
    usable,
    never_created,
    released,
    unreferenced,  ///< For a release: the object lives on, but only for others that use it.
    wrong_type,
    foreign,  ///< It belongs to another context than the call's other objects.
};

struct BadHandle {
    const void* handle = nullptr;
    ObjectType expected{};
    Verdict verdict = Verdict::usable;
    std::shared_ptr<Object> object;  ///< Null where it was never created.
    Param parameter{};
    std::optional<std::size_t> position;  ///< In a list.
};

/// Fills in the call's objects, up to the first handle that is bad. A null parameter is left to the driver,
/// since some functions take one.
std::optional<BadHandle> resolve_handles(Call& call);

/// For a call that sets a kernel's argument. Null unless the kernel has a parameter at that index.
inline const channel::Parameter* parameter_set_by(const Call& call) {
    const auto* kernel = call.object<Kernel>(Param::kernel);
    const std::size_t index = call.get(Param::arg_index);
    return kernel != nullptr && index < kernel->parameters.size() ? &kernel->parameters[index] : nullptr;
}

}  // namespace clarion::intercept
