#pragma once

#include <clarion/idw.hpp>

#include <vector>

#include "cli/common/option.hpp"

namespace clarion::cli {

/// The options that say which samples count and how much.
struct WeightOptions {
    IdwOptions idw;
    bool chooses_power = false;

    [[nodiscard]] std::vector<Option> options();

    /// Throws a UsageError for options that contradict each other.
    void check() const;

    /// Throws an Error, or warns, if there are too few samples for these options.
    void check_against(std::size_t samples) const;
};

}  // namespace clarion::cli
