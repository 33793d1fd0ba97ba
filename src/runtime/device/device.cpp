#include <fmt/format.h>

#include <clarion/device.hpp>

#include "base/system/drivers.hpp"
#include "base/text.hpp"
#include "runtime/khronos.hpp"
#include "runtime/lifetime.hpp"

namespace clarion {

using detail::check;

namespace {

template <cl_uint Name>
auto device_info(const cl::Device& device) {
    return detail::info<Name>(device, "clGetDeviceInfo", "a device");
}

template <cl_uint Name>
std::string platform_info(const cl::Platform& platform) {
    return base::trim(detail::info<Name>(platform, "clGetPlatformInfo", "a platform"));
}

DeviceType to_device_type(cl_device_type bits) {
    if ((bits & CL_DEVICE_TYPE_GPU) != 0) return DeviceType::gpu;
    if ((bits & CL_DEVICE_TYPE_CPU) != 0) return DeviceType::cpu;
    if ((bits & CL_DEVICE_TYPE_ACCELERATOR) != 0) return DeviceType::accelerator;
    return DeviceType::other;
}

std::string pci_address(const cl::Device& device) {
    cl_device_pci_bus_info_khr pci{};
    if (device.getInfo(CL_DEVICE_PCI_BUS_INFO_KHR, &pci) != CL_SUCCESS) return {};
    return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", pci.pci_domain, pci.pci_bus, pci.pci_device,
                       pci.pci_function);
}

Device describe(const cl::Device& device, std::size_t index) {
    cl_platform_id platform_handle = nullptr;
    check(device.getInfo(CL_DEVICE_PLATFORM, &platform_handle), "clGetDeviceInfo", "a device");
    const cl::Platform platform(platform_handle);
    cl_bool shares_host_memory = CL_FALSE;  // Deprecated since OpenCL 2.0, so it may go unanswered.
    device.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &shares_host_memory);
    auto extent = device_info<CL_DEVICE_MAX_WORK_ITEM_SIZES>(device);
    extent.resize(3, 1);

    Device result{
        .index = index,
        .type = to_device_type(device_info<CL_DEVICE_TYPE>(device)),
        .name = base::trim(device_info<CL_DEVICE_NAME>(device)),
        .vendor = base::trim(device_info<CL_DEVICE_VENDOR>(device)),
        .version = base::trim(device_info<CL_DEVICE_VERSION>(device)),
        .driver_version = base::trim(device_info<CL_DRIVER_VERSION>(device)),
        .platform_name = platform_info<CL_PLATFORM_NAME>(platform),
        .platform_version = platform_info<CL_PLATFORM_VERSION>(platform),
        .extensions = base::split(base::trim(device_info<CL_DEVICE_EXTENSIONS>(device)), " "),
        .available = device_info<CL_DEVICE_AVAILABLE>(device) != CL_FALSE,
        .images = device_info<CL_DEVICE_IMAGE_SUPPORT>(device) != CL_FALSE,
        .shares_host_memory = shares_host_memory != CL_FALSE,
        .global_memory = device_info<CL_DEVICE_GLOBAL_MEM_SIZE>(device),
        .local_memory = device_info<CL_DEVICE_LOCAL_MEM_SIZE>(device),
        .constant_memory = device_info<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>(device),
        .max_allocation = device_info<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(device),
        .buffer_alignment = std::max(device_info<CL_DEVICE_MEM_BASE_ADDR_ALIGN>(device) / 8, 1U),
        .clock_mhz = device_info<CL_DEVICE_MAX_CLOCK_FREQUENCY>(device),
        .compute_units = device_info<CL_DEVICE_MAX_COMPUTE_UNITS>(device),
        .max_group_size = device_info<CL_DEVICE_MAX_WORK_GROUP_SIZE>(device),
        .max_group_extent = {extent[0], extent[1], extent[2]},
        .handle = device(),
    };
    result.fp64 = result.has_extension("cl_khr_fp64");
    if (result.has_extension("cl_khr_pci_bus_info")) result.pci_address = pci_address(device);
    return result;
}

[[noreturn]] void explain_missing_platform() {
    const std::vector<std::string>& problems = driver_problems();
    const std::string cause = problems.empty()
                                  ? fmt::format("no driver is installed; {}", base::how_to_get_a_driver())
                                  : fmt::format("{}", fmt::join(problems, "\n  also, "));
    throw Error(base::describe_failure(CL_PLATFORM_NOT_FOUND_KHR, "clGetPlatformIDs", "this machine", cause),
                CL_PLATFORM_NOT_FOUND_KHR);
}

std::vector<Platform> discover() {
    detail::watch_for_forks();
    std::vector<cl::Platform> handles;
    const cl_int status = cl::Platform::get(&handles);
    if (status == CL_PLATFORM_NOT_FOUND_KHR || handles.empty()) explain_missing_platform();
    check(status, "clGetPlatformIDs", "this machine");

    std::vector<Platform> found;
    std::size_t next_index = 0;
    for (const cl::Platform& handle : handles) {
        Platform platform{
            .name = platform_info<CL_PLATFORM_NAME>(handle),
            .vendor = platform_info<CL_PLATFORM_VENDOR>(handle),
            .version = platform_info<CL_PLATFORM_VERSION>(handle),
            .profile = platform_info<CL_PLATFORM_PROFILE>(handle),
            .extensions = base::split(platform_info<CL_PLATFORM_EXTENSIONS>(handle), " "),
            .handle = handle(),
        };
        // A platform that cannot list its devices is shown with none, and does not hide the others.
        std::vector<cl::Device> members;
        handle.getDevices(CL_DEVICE_TYPE_ALL, &members);
        for (const cl::Device& member : members) platform.devices.push_back(describe(member, next_index++));
        found.push_back(std::move(platform));
    }
    return found;
}

}  // namespace

std::string_view to_string(DeviceType type) {
    switch (type) {
        case DeviceType::gpu: return "gpu";
        case DeviceType::cpu: return "cpu";
        case DeviceType::accelerator: return "accelerator";
        case DeviceType::other: break;
    }
    return "other";
}

Device Device::adopt(cl_device_id handle) {
    detail::require_unforked();
    if (handle == nullptr) throw ArgumentError("Device::adopt(): the handle is null", CL_INVALID_DEVICE);
    for (cl_device_id root = handle; root != nullptr;) {
        const auto listed = std::ranges::find(devices(), root, &Device::handle);
        if (listed != devices().end()) return describe(cl::Device(handle, true), listed->index);
        check(clGetDeviceInfo(root, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &root, nullptr),
              "clGetDeviceInfo", "an adopted device");
    }
    return describe(cl::Device(handle, true), devices().size());
}

bool Device::has_extension(std::string_view extension) const {
    return std::ranges::find(extensions, extension) != extensions.end();
}

std::string Device::label() const {
    return fmt::format("device {} ({})", index, name);
}

// Both lists are never destroyed: other threads and global destructors may still be using them.

const std::vector<Platform>& platforms() {
    static const auto* const all = new std::vector(discover());
    return *all;
}

const std::vector<Device>& devices() {
    static const auto* const all = [] {
        std::vector<Device> list;
        for (const Platform& platform : platforms()) {
            list.insert(list.end(), platform.devices.begin(), platform.devices.end());
        }
        return new std::vector(std::move(list));
    }();
    return *all;
}

const std::vector<std::string>& driver_problems() {
    static const auto* const problems = [] {
        // The loader goes first, so that a driver that is loaded is one that it found by some means.
        cl_uint platform_count = 0;
        clGetPlatformIDs(0, nullptr, &platform_count);
        return new std::vector(base::find_driver_problems(platform_count != 0));
    }();
    return *problems;
}

}  // namespace clarion
