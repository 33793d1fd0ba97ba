#pragma once

#include "support/process.hpp"
#include "support/support.hpp"

namespace clarion::test {

/// Runs one of scenarios.cpp.
inline Outcome scenario(const std::string& name, const std::vector<std::string>& environment = {},
                        const std::string& argument = "") {
    return run_process({built_program("runtime_scenarios"), name, argument}, environment);
}

/// The scenario exits during a build in the background, whose program must still reach the cache.
inline void expect_build_is_awaited_in(const std::string& name) {
    const TempDir cold;
    const std::vector environment{"POCL_CACHE_DIR=" + (cold / "pocl").string(),
                                  "CLARION_CACHE_DIR=" + (cold / "cache").string()};
    EXPECT_EQ(scenario(name, environment).status, 0);
    EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(cold / "cache")), 1);
}

}  // namespace clarion::test
