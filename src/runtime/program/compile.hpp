#pragma once

#include <string>

#include "runtime/program/source.hpp"
#include "runtime/queue.hpp"

namespace clarion::detail {

struct Compiled {
    cl::Program program;
    std::string log;
};

/// Has the driver compile a source, with argument information where it can. Throws a BuildError.
Compiled compile(const Queue& queue, const Source& source);

/// Has the driver open code that it gave earlier.
cl::Program load_code(const Queue& queue, std::string_view code);

/// The driver's own binary of a program, for the queue's device.
std::string code_of(const Queue& queue, const cl::Program& program);

std::string build_log(const Queue& queue, const cl::Program& program);

}  // namespace clarion::detail
