#pragma once

#include <fmt/core.h>

#include "channel/journal.hpp"
#include "instrumented/twin.hpp"
#include "rewrite/unit.hpp"

namespace clarion::check {

/// What the findings of a launch are worded from, once it has run.
struct Launched {
    const Recipe* recipe = nullptr;
    const KernelFacts* facts = nullptr;
    std::string kernel;
    std::vector<Argument> arguments;
    std::vector<std::size_t> global;  ///< One size for each dimension.
    CallStack stack;
    std::vector<std::size_t> offset;  ///< Empty for none.
    bool may_miss_writes = false;
    std::vector<Omission> omissions;

    /// "'pixels' (argument 2".
    [[nodiscard]] std::string opening_for(std::size_t position) const {
        return fmt::format("'{}' (argument {}", facts->signature[position].name, position);
    }
};

}  // namespace clarion::check
