#pragma once

#include <clarion/device.hpp>

namespace clarion::detail {

/// Whether kernels are built by NVIDIA's own compiler, which takes inline PTX.
inline bool is_nvidia_gpu(const Device& device) {
    return device.type == DeviceType::gpu && device.has_extension("cl_nv_compiler_options");
}

}  // namespace clarion::detail
