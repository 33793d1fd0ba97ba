#pragma once

#include <clarion/device.hpp>

#include "base/text.hpp"

namespace clarion::detail {

inline bool is_pocl(const Device& device) {
    return device.platform_name == "Portable Computing Language";
}

/// Whether the cache should go without a program's code, and rely on the driver's own.
///
/// To give a binary, PoCL compiles each kernel again, for groups of any size. That takes longer the longer
/// the source is, while the binary always saves the same: the 30 ms in which PoCL preprocesses a source to
/// look it up. In version 6.0, LLVM 18 also aborts the process over some correct kernels ("did not reach a
/// fixpoint").
inline bool is_left_to_drivers_cache(const Device& device, std::size_t source_bytes) {
    constexpr std::size_t long_source = 8192;
    const auto says = [&](std::string_view part) {
        return device.platform_version.find(part) != std::string::npos;
    };
    if (says("PoCL 6.0") && says("LLVM 18")) return true;
    return is_pocl(device) && source_bytes > long_source && base::environment("POCL_KERNEL_CACHE") != "0";
}

}  // namespace clarion::detail
