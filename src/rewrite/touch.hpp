#pragma once

// The hook on accesses for the checks that keep shadow memory. twin/shadow.cl is its other half.

#include "rewrite/builtins.hpp"
#include "rewrite/layout.hpp"
#include "rewrite/origins.hpp"

namespace clarion::check {

/// An access to memory that other work-items can reach, which the bounds check has allowed. Strings are
/// OpenCL C without side effects.
struct Touch {
    Site site;
    Use use = Use::read;
    bool is_volatile = false;
    Origin origin;
    std::string address;
    std::vector<Run> runs;  ///< From that address.

    /// A variable with what is stored, where that is known. Its bytes follow those of the runs.
    std::string value;
    std::uint64_t value_size = 0;  ///< Without a 3-vector's fourth lane.
    std::uint64_t value_step = 1;  ///< Its bytes for each one that is stored: 2 from a float to a half.
};

/// An expression that makes the requested checks, and is true.
std::string watch(const Touch& touch, const Tree& tree, Unit& unit);

/// Each check's statement for some bytes of a touch. `place` is the arguments that name the site and the
/// bytes, and `earlier` how many the runs before them have.
std::string race_check(const Touch& touch, const std::string& place, std::uint64_t earlier);
std::string uninit_check(const Touch& touch, const std::string& place);

}  // namespace clarion::check
