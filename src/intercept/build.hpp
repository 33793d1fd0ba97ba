#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "intercept/call.hpp"

namespace clarion::intercept {

/// A call that gave a program new code, or reached the compiler and failed.
struct Build {
    enum class Step { from_binaries, from_il, built_in, build, compile, link };

    Step step = Step::build;
    cl_context context = nullptr;
    cl_program program = nullptr;  ///< Null where a failed link gave none.
    std::vector<cl_device_id> devices;
    std::string options;
    std::vector<std::pair<std::string, std::string>> headers;  ///< Of a compile: name and text.
    std::vector<std::string_view> binaries;                    ///< One for each device.
    /// What the program held before a build or a compile; the programs of a link.
    std::vector<std::shared_ptr<const Code>> inputs;
};

/// Those that a build, compile or link is for.
std::vector<cl_device_id> target_devices(const Call& call, cl_program program);

/// Null if there is none. A build with a callback may fail and yet return CL_SUCCESS.
cl_device_id first_failed_device(cl_program program, const std::vector<cl_device_id>& devices);

bool is_about_options(cl_int status);

}  // namespace clarion::intercept
