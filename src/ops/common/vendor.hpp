#pragma once

#include <clarion/device.hpp>

namespace clarion::detail {

/// Whether kernels are built by NVIDIA's own compiler, which takes inline PTX.
inline bool is_nvidia_gpu(const Device& device) {
    return device.type == DeviceType::gpu && device.has_extension("cl_nv_compiler_options");
}

/// Mesa's CPU device. Like a GPU, it runs neighbouring work-items as the lanes of a vector.
inline bool is_llvmpipe(const Device& device) {
    return device.name.starts_with("llvmpipe");
}

}  // namespace clarion::detail
