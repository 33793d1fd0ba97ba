#pragma once

#include "support/process.hpp"

namespace clarion::test {

/// Runs one of scenarios.cpp.
inline Outcome scenario(const std::string& name, const std::vector<std::string>& environment = {},
                        const std::string& argument = "") {
    return run_process({built_program("runtime_scenarios"), name, argument}, environment);
}

}  // namespace clarion::test
