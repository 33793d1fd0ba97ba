#pragma once

#include <clarion/opencl.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clarion {

/// The kind of a Device.
enum class DeviceType { gpu, cpu, accelerator, other };

/// "gpu", "cpu", "accelerator" or "other".
std::string_view to_string(DeviceType type);

/// The properties of an OpenCL device. Sizes are in bytes.
struct Device {
    /// Position in devices(), which tells identical devices apart. A sub-device has its parent's.
    std::size_t index = 0;
    DeviceType type = DeviceType::other;
    std::string name;
    std::string vendor;
    std::string version;
    std::string driver_version;
    std::string platform_name;
    std::string platform_version;
    std::string pci_address;  ///< Empty where the driver does not give it.
    std::vector<std::string> extensions;
    bool available = false;
    bool fp64 = false;
    bool images = false;
    bool shares_host_memory = false;
    std::uint64_t global_memory = 0;
    std::uint64_t local_memory = 0;
    std::uint64_t constant_memory = 0;
    std::uint64_t max_allocation = 0;
    std::size_t buffer_alignment = 1;  ///< Kernels use a slice in place if it starts on a multiple of this.
    unsigned clock_mhz = 0;
    unsigned compute_units = 0;
    std::size_t max_group_size = 0;
    std::array<std::size_t, 3> max_group_extent{};
    cl_device_id handle = nullptr;

    /// Describes a device that other code found or made.
    static Device adopt(cl_device_id handle);

    /// Whether the device has an extension, such as "cl_khr_fp16".
    [[nodiscard]] bool has_extension(std::string_view extension) const;

    /// The device as messages name it, such as "device 0 (NVIDIA H100)".
    [[nodiscard]] std::string label() const;
};

/// An OpenCL platform and its devices.
struct Platform {
    std::string name;
    std::string vendor;
    std::string version;
    std::string profile;
    std::vector<std::string> extensions;
    std::vector<Device> devices;
    cl_platform_id handle = nullptr;
};

/// Every platform, asked for once. With none, throws an Error that names the cause and the fix.
const std::vector<Platform>& platforms();

/// The devices of every platform, in the platforms' order.
const std::vector<Device>& devices();

/// Chooses a device by "gpu" or "cpu" (the best of that type), an index, or part of a name in any case.
/// A choice that matches nothing throws an Error that lists the devices.
const Device& find_device(std::string_view choice);

/// The device with this index in devices().
template <std::integral Index>
const Device& find_device(Index index) {
    return find_device(std::to_string(index));
}

/// Whether a user's choice is "all", which a DeviceGroup takes and find_device() refuses.
bool means_all_devices(std::string_view choice);

/// The device that CLARION_DEVICE chooses; without it, or for "all", the best GPU, else the best CPU.
const Device& default_device();

/// One sentence, with the fix, for each driver that is installed but unregistered or fails to load.
const std::vector<std::string>& driver_problems();

}  // namespace clarion
