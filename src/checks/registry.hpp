#pragma once

// The rows of CMakeLists.txt as data. It names no check's code, so the command can include it too.

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "checks/rows.hpp"
#include "rewrite/unit.hpp"

namespace clarion::checks {

struct Row {
    std::string_view name;
    std::string_view flag_help;  ///< Empty for a check without a flag.
    std::string_view kinds;      ///< With a blank between.
    unsigned needs = 0;          ///< Of rewrite::Need, as is the next.
    unsigned provides = 0;
    std::string_view with;  ///< The check that it runs with, if it has no flag of its own.
};

constexpr auto rows = [] {
    using enum rewrite::Need;
#define CLARION_ROW(name, ...) Row{#name, __VA_ARGS__},
    return std::array{CLARION_CHECKS(CLARION_ROW)};
#undef CLARION_ROW
}();

/// The checks that run under these flags, and all that they need.
inline rewrite::Instrumentation chosen_by(std::span<const std::string> flags) {
    rewrite::Instrumentation chosen;
    for (const Row& row : rows) {
        const bool is_asked_for = row.flag_help.empty() || std::ranges::find(flags, row.name) != flags.end();
        if (!is_asked_for || (row.provides & ~chosen.needs) != 0) continue;
        if (!row.with.empty() && !chosen.includes(row.with)) continue;
        chosen.plugins.emplace_back(row.name);
        chosen.needs |= row.needs;
    }
    return chosen;
}

}  // namespace clarion::checks
