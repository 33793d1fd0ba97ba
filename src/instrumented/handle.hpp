#pragma once

#include <memory>
#include <stdexcept>
#include <string_view>

#include "intercept/driver.hpp"

namespace clarion::check {

using intercept::driver;

/// A launch cannot be checked. The text completes "not checked, because ...".
class Uncheckable : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Throws Uncheckable if one of the checker's own calls failed.
void require(cl_int status, std::string_view call);

struct Release {
    void operator()(cl_command_queue queue) const { driver.clReleaseCommandQueue(queue); }
    void operator()(cl_mem buffer) const { driver.clReleaseMemObject(buffer); }
    void operator()(cl_program program) const { driver.clReleaseProgram(program); }
    void operator()(cl_kernel kernel) const { driver.clReleaseKernel(kernel); }
    void operator()(cl_event event) const { driver.clReleaseEvent(event); }
};

/// One of the checker's own OpenCL objects.
template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

}  // namespace clarion::check
