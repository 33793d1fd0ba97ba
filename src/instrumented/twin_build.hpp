#pragma once

#include "instrumented/context.hpp"
#include "rewrite/unit.hpp"

namespace clarion::check {

/// A way to build one recipe.
struct Variant {
    bool counts_writes = false;
    std::size_t group_size = 0;  ///< If not 0, spend no more registers than let a group this large run.

    auto operator<=>(const Variant&) const = default;
};

/// Throws Uncheckable.
Owned<cl_program> build_twin(const TwinContext& context, cl_device_id device, const Recipe& recipe,
                             Variant variant);

}  // namespace clarion::check
