#pragma once

#include <clarion/device.hpp>
#include <clarion/program.hpp>

#include <algorithm>
#include <bit>

namespace clarion::detail {

/// A kernel of a program that was compiled for one size of one-dimensional group.
struct SizedKernel {
    Program program;
    Kernel kernel;
    std::size_t group_size;
};

/// Calls `build(group_size)` for a Program, with `wanted` or as much of it as the device allows. A kernel's
/// own limit is known only once it is built, so where that is lower, it builds again for a power of two
/// within it.
template <class Build>
SizedKernel build_within_group_limit(const Device& device, std::string_view kernel_name, std::size_t wanted,
                                     const Build& build) {
    std::size_t group_size = std::min({wanted, device.max_group_size, device.max_group_extent[0]});
    while (true) {
        Program program = build(group_size);
        Kernel kernel = program.kernel(kernel_name);
        const std::size_t limit = std::max<std::size_t>(1, kernel.max_group_size());
        if (group_size <= limit) return {std::move(program), std::move(kernel), group_size};
        group_size = std::bit_floor(limit);
    }
}

}  // namespace clarion::detail
