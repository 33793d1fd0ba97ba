#pragma once

#include <clarion/idw.hpp>

#include <vector>

#include "cli/option.hpp"

namespace clarion::cli {

/// The options that say which samples count and how much.
struct WeightOptions {
    IdwOptions idw;

    [[nodiscard]] std::vector<Option> options();

    /// Throws a UsageError for options that contradict each other.
    void check() const;
};

}  // namespace clarion::cli
