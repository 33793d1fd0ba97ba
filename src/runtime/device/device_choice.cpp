#include "runtime/device/device_choice.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>

#include <algorithm>

#include "base/text.hpp"

namespace clarion {

namespace {

bool matches(const Device& device, const std::string& choice) {
    if (choice == "gpu" || choice == "cpu" || choice == "accelerator")
        return to_string(device.type) == choice;
    // Three digits or more are a model number, such as 4090.
    const bool is_number = !choice.empty() && choice.find_first_not_of("0123456789") == std::string::npos;
    if (is_number && choice.size() <= 2) {
        return device.index == std::stoul(choice);
    }
    return base::lowercase(device.name).find(choice) != std::string::npos;
}

const Device& require_device(std::string_view choice, std::string_view origin) {
    if (const Device* device = detail::choose_device(devices(), choice)) return *device;
    std::string message = choice.empty() ? "no OpenCL device is available"
                                         : fmt::format("no available device matches '{}'{}", choice, origin);
    message += devices().empty()
                   ? "; these platforms list no device, so check their hardware and its permissions:"
                   : "; choose one by gpu, cpu, its index or part of its name:";
    for (const Platform& platform : platforms()) {
        if (platform.devices.empty()) message += fmt::format("\n  {} (no device)", platform.name);
        for (const Device& device : platform.devices) {
            message += fmt::format("\n  {}: {} ({}, {}{})", device.index, device.name, to_string(device.type),
                                   platform.name, device.available ? "" : ", unavailable");
        }
    }
    for (const std::string& problem : driver_problems()) message += "\nnote: " + problem;
    throw Error(message, CL_DEVICE_NOT_FOUND);
}

/// Within a platform every entry is a device of its own. Across platforms, every CPU is the host's.
bool same_hardware(const Device& one, const Device& other) {
    if (one.platform_name == other.platform_name && one.platform_version == other.platform_version)
        return false;
    if (one.type == DeviceType::cpu && other.type == DeviceType::cpu) return true;
    if (!one.pci_address.empty() && !other.pci_address.empty()) return one.pci_address == other.pci_address;
    return one.name == other.name;
}

}  // namespace

detail::Merit detail::merit(const Device& device) {
    // Compute units mean different things to each vendor, so a GPU with memory of its own comes first.
    const bool is_gpu = device.type == DeviceType::gpu;
    return {is_gpu, device.type == DeviceType::cpu, is_gpu && !device.shares_host_memory,
            std::uint64_t{device.compute_units} * device.clock_mhz};
}

bool means_all_devices(std::string_view choice) {
    return base::lowercase(base::trim(choice)) == "all";
}

std::vector<const Device*> detail::distinct_devices(std::span<const Device> candidates) {
    std::vector<const Device*> by_merit;
    for (const Device& device : candidates) {
        if (device.available) by_merit.push_back(&device);
    }
    std::ranges::stable_sort(by_merit, std::greater(), [](const Device* device) { return merit(*device); });
    std::vector<const Device*> distinct;
    for (const Device* device : by_merit) {
        if (std::ranges::none_of(distinct, [&](const Device* kept) { return same_hardware(*kept, *device); }))
            distinct.push_back(device);
    }
    return distinct;
}

const Device* detail::choose_device(std::span<const Device> candidates, std::string_view choice) {
    const std::string wanted = base::lowercase(base::trim(choice));
    const Device* best = nullptr;
    for (const Device& device : candidates) {
        if (!device.available || !matches(device, wanted)) continue;
        if (best == nullptr || merit(device) > merit(*best)) best = &device;
    }
    return best;
}

const Device& find_device(std::string_view choice) {
    if (means_all_devices(choice)) {
        throw ArgumentError("'all' is not one device; to share work among them, use DeviceGroup(\"all\")",
                            CL_DEVICE_NOT_FOUND);
    }
    return require_device(choice, "");
}

const Device& default_device() {
    const std::string choice = base::environment("CLARION_DEVICE");
    return require_device(means_all_devices(choice) ? "" : choice, " (from CLARION_DEVICE)");
}

}  // namespace clarion
