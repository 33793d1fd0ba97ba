#pragma once

#include <clarion/device.hpp>
#include <clarion/kernel_shape.hpp>

namespace clarion::detail {

/// Whether kernels are built by NVIDIA's own compiler, which takes inline PTX.
inline bool is_nvidia_gpu(const Device& device) {
    return device.type == DeviceType::gpu && device.has_extension("cl_nv_compiler_options");
}

/// Mesa's CPU device. Like a GPU, it runs neighbouring work-items as the lanes of a vector.
inline bool is_llvmpipe(const Device& device) {
    return device.name.starts_with("llvmpipe");
}

/// For operators whose CPU kernels have groups of one, which would leave all but one of llvmpipe's lanes
/// idle.
inline bool takes_cpu_shape(KernelShape shape, const Device& device) {
    if (shape == KernelShape::automatic && is_llvmpipe(device)) return false;
    return resolve(shape, device) == KernelShape::cpu;
}

}  // namespace clarion::detail
