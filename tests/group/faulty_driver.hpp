#pragma once

// Stands in front of the OpenCL loader, and makes calls fail for chosen devices. Tests link it; a command
// gets it through LD_PRELOAD, with the indices of devices, as digits, in CANNOT_OPEN or CANNOT_LAUNCH.

#include <clarion/context.hpp>

namespace clarion::test {

enum class Fault {
    build,
    allocate,
    launch,
    read  ///< After spoiling the memory that it should have filled.
};

/// For as long as it lives, this step fails.
class Faulty {
public:
    Faulty(const Context& context, Fault fault);
    Faulty(const Faulty&) = delete;
    Faulty& operator=(const Faulty&) = delete;
    ~Faulty();

private:
    cl_context handle_;
};

/// How often the process has called clFinish().
std::size_t finish_calls();

}  // namespace clarion::test
