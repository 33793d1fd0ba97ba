#pragma once

#include <clarion/device.hpp>

namespace clarion {

/// Each operator has kernels shaped for GPUs and kernels shaped for CPUs. Either runs on any device and
/// meets the same promises, so forcing one is for tests and comparisons.
enum class KernelShape { automatic, gpu, cpu };

/// `gpu` or `cpu`: what `shape` comes to on this device.
inline KernelShape resolve(KernelShape shape, const Device& device) {
    if (shape != KernelShape::automatic) return shape;
    return device.type == DeviceType::cpu ? KernelShape::cpu : KernelShape::gpu;
}

}  // namespace clarion
