#pragma once

// The rows of CMakeLists.txt as data. It names no check's code, so the command can include it too.

#include <array>
#include <string_view>

#include "checks/rows.hpp"

namespace clarion::checks {

struct Row {
    std::string_view name;
    std::string_view flag_help;  ///< Empty for a check without a flag.
    std::string_view kinds;      ///< With a blank between.
};

#define CLARION_ROW(name, help, kinds) Row{#name, help, kinds},
constexpr std::array rows{CLARION_CHECKS(CLARION_ROW)};
#undef CLARION_ROW

}  // namespace clarion::checks
