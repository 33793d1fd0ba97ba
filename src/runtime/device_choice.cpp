#include "runtime/device_choice.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>

#include <tuple>

#include "runtime/text.hpp"

namespace clarion {

namespace {

/// Compute units mean different things to each vendor, so a GPU with memory of its own comes first.
auto merit(const Device& device) {
    const bool is_gpu = device.type == DeviceType::gpu;
    return std::tuple(is_gpu, device.type == DeviceType::cpu, is_gpu && !device.shares_host_memory,
                      std::uint64_t{device.compute_units} * device.clock_mhz);
}

bool matches(const Device& device, const std::string& choice) {
    if (choice == "gpu" || choice == "cpu" || choice == "accelerator")
        return to_string(device.type) == choice;
    if (choice == "all") return false;
    // Three digits or more are a model number, such as 4090.
    const bool is_number = !choice.empty() && choice.find_first_not_of("0123456789") == std::string::npos;
    if (is_number && choice.size() <= 2) {
        return device.index == std::stoul(choice);
    }
    return detail::lowercase(device.name).find(choice) != std::string::npos;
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
    if (choice == "all") message += "\nnote: one job cannot be shared among devices";
    for (const std::string& problem : driver_problems()) message += "\nnote: " + problem;
    throw Error(message, CL_DEVICE_NOT_FOUND);
}

}  // namespace

const Device* detail::choose_device(std::span<const Device> candidates, std::string_view choice) {
    const std::string wanted = lowercase(trim(choice));
    const Device* best = nullptr;
    for (const Device& device : candidates) {
        if (!device.available || !matches(device, wanted)) continue;
        if (best == nullptr || merit(device) > merit(*best)) best = &device;
    }
    return best;
}

const Device& find_device(std::string_view choice) {
    return require_device(choice, "");
}

const Device& default_device() {
    return require_device(detail::environment("CLARION_DEVICE"), " (from CLARION_DEVICE)");
}

}  // namespace clarion
