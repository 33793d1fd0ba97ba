#pragma once

// Stands in front of the OpenCL loader, and makes calls fail for chosen devices. Tests link it; a command
// gets it through LD_PRELOAD, with the indices of devices, as digits, in CANNOT_OPEN or CANNOT_LAUNCH.
// KERNEL_GROUP_LIMIT=N gives every device Fault::small_groups, with that limit.

#include <clarion/context.hpp>

namespace clarion::test {

enum class Fault {
    build,
    allocate,
    launch,
    read,         ///< After spoiling the memory that it should have filled.
    early_unmap,  ///< An unmap, while its map has not ended.
    small_groups  ///< A launch in groups above 64: each kernel's own limit says so, but not the device's.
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

/// For as long as it lives, the context's compiler reads `wrong` wherever a source says `right`. Use an
/// isolated context and no disk cache, or the program may be built already, and the wrong one would be kept.
class Miscompiling {
public:
    Miscompiling(const Context& context, std::string right, std::string wrong);
    Miscompiling(const Miscompiling&) = delete;
    Miscompiling& operator=(const Miscompiling&) = delete;
    ~Miscompiling();

private:
    cl_context handle_;
};

/// How often the process has called clEnqueueNDRangeKernel().
std::size_t launch_calls();

/// How often the process has called clFinish().
std::size_t finish_calls();

}  // namespace clarion::test
