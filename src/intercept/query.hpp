#pragma once

// The clGet...Info functions as values: `ask<cl_uint>(driver.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS)`.
// A query that fails gives zero or nothing.

#include <cstring>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "intercept/driver.hpp"

namespace clarion::intercept {

template <class Value, class Query, class... Subject>
Value ask(Query query, Subject... subject) {
    Value value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers.
    return query(subject..., sizeof(Value), &value, nullptr) == CL_SUCCESS ? value : Value{};
}

template <class Element, class Query, class... Subject>
std::vector<Element> ask_list(Query query, Subject... subject) {
    std::size_t bytes = 0;
    if (query(subject..., 0, nullptr, &bytes) != CL_SUCCESS || bytes == 0) return {};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers.
    std::vector<Element> list((bytes + sizeof(Element) - 1) / sizeof(Element));
    if (query(subject..., bytes, list.data(), nullptr) != CL_SUCCESS) list.clear();
    return list;
}

template <class Query, class... Subject>
std::string ask_text(Query query, Subject... subject) {
    std::vector<char> text = ask_list<char>(query, subject...);
    text.push_back('\0');
    return text.data();
}

template <class Value>
Value ask_device(cl_device_id device, cl_device_info name) {
    return ask<Value>(driver.clGetDeviceInfo, device, name);
}

inline bool is_cpu(cl_device_id device) {
    return (ask_device<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
}

/// Drivers before OpenCL 1.2 have no clGetKernelArgInfo to call.
inline bool has_argument_info(cl_device_id device) {
    return ask_text(driver.clGetDeviceInfo, device, CL_DEVICE_VERSION) >= "OpenCL 1.2";
}

/// clEnqueueSVMMemcpy, or its twin for unified shared memory. Null if the driver has none.
inline auto* copy_function_of(cl_device_id device, bool is_usm) {
    return !is_usm ? driver.clEnqueueSVMMemcpy
                   : reinterpret_cast<decltype(driver.clEnqueueSVMMemcpy)>(
                         driver.clGetExtensionFunctionAddressForPlatform(
                             ask_device<cl_platform_id>(device, CL_DEVICE_PLATFORM), "clEnqueueMemcpyINTEL"));
}

inline std::vector<cl_device_id> devices_of(cl_platform_id platform, cl_device_type type) {
    cl_uint count = 0;
    if (driver.clGetDeviceIDs(platform, type, 0, nullptr, &count) != CL_SUCCESS) return {};
    std::vector<cl_device_id> devices(count);
    if (driver.clGetDeviceIDs(platform, type, count, devices.data(), nullptr) != CL_SUCCESS) devices.clear();
    return devices;
}

inline std::vector<cl_device_id> devices_of(cl_context context) {
    return ask_list<cl_device_id>(driver.clGetContextInfo, context, CL_CONTEXT_DEVICES);
}

inline std::vector<std::string> kernel_names_of(cl_program program) {
    return base::split(ask_text(driver.clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), ";");
}

inline std::vector<cl_device_id> devices_of(cl_program program) {
    return ask_list<cl_device_id>(driver.clGetProgramInfo, program, CL_PROGRAM_DEVICES);
}

/// The other side of a query: gives a value as those functions do.
inline cl_int answer(const void* value, std::size_t size, std::size_t capacity, void* out,
                     std::size_t* size_out) {
    if (out != nullptr && capacity < size) return CL_INVALID_VALUE;
    if (out != nullptr) std::memcpy(out, value, size);
    if (size_out != nullptr) *size_out = size;
    return CL_SUCCESS;
}

}  // namespace clarion::intercept
