#pragma once

// What small OpenCL programs on the default device share. One that needs what the driver lacks says so and
// exits with status 77.

#define CL_TARGET_OPENCL_VERSION 300
#include <unistd.h>

#include <clarion/context.hpp>
#include <clarion/error.hpp>

#include <array>
#include <iostream>
#include <map>
#include <vector>

namespace small_programs {

struct Lacking {
    std::string feature;
};

inline void require(cl_int status) {
    if (status != CL_SUCCESS) throw clarion::Error("a call failed with " + clarion::status_name(status));
}

inline void need(bool is_there, const std::string& feature) {
    if (!is_there) throw Lacking{feature};
}

inline const clarion::Context& runtime() {
    static const clarion::Context context;
    return context;
}

inline cl_context context() {
    return runtime().handle();
}

inline cl_command_queue queue() {
    return runtime().queue_handle();
}

inline cl_device_id device() {
    return runtime().device().handle;
}

template <class Value>
Value device_info(cl_device_info name) {
    Value value{};
    clGetDeviceInfo(device(), name, sizeof(Value), &value, nullptr);  // NOLINT(bugprone-sizeof-expression)
    return value;
}

inline void need_extension(const std::string& name) {
    const std::string all = device_info<std::array<char, 16384>>(CL_DEVICE_EXTENSIONS).data();
    need((all + ' ').find(name + ' ') != std::string::npos, name);
}

inline void need_svm(cl_device_svm_capabilities abilities, const std::string& name) {
    need((device_info<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES) & abilities) == abilities,
         name);
}

template <class Function>
Function* extension(const char* name) {
    void* found =
        clGetExtensionFunctionAddressForPlatform(device_info<cl_platform_id>(CL_DEVICE_PLATFORM), name);
    need(found != nullptr, name);
    return reinterpret_cast<Function*>(found);
}

inline cl_program built(cl_program program, const char* options = "") {
    require(clBuildProgram(program, 0, nullptr, options, nullptr, nullptr));
    return program;
}

inline cl_program build(const char* source, const char* options = "") {
    return built(clCreateProgramWithSource(context(), 1, &source, nullptr, nullptr), options);
}

template <class... Values>
cl_kernel kernel_of(cl_program program, const char* name, const Values&... arguments) {
    cl_kernel kernel = clCreateKernel(program, name, nullptr);
    [[maybe_unused]] cl_uint index = 0;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers.
    (require(clSetKernelArg(kernel, index++, sizeof(Values), &arguments)), ...);
    return kernel;
}

inline cl_mem zeros(std::size_t count) {
    std::vector<cl_int> values(count);
    return clCreateBuffer(context(), CL_MEM_COPY_HOST_PTR, count * sizeof(cl_int), values.data(), nullptr);
}

/// A `local` of 0 leaves the choice to the driver.
inline void launch(cl_kernel kernel, std::size_t global = 1, std::size_t local = 0) {
    require(clEnqueueNDRangeKernel(queue(), kernel, 1, nullptr, &global, local != 0 ? &local : nullptr, 0,
                                   nullptr, nullptr));
}

inline void print_first(cl_mem buffer) {
    cl_int value = 0;
    require(clEnqueueReadBuffer(queue(), buffer, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr));
    std::cout << value << '\n';
}

/// Returns the process's exit status.
inline int run(const std::map<std::string, void (*)()>& programs, const std::string& name) try {
    alarm(120);  // A hang must fail its test, not stall the rest.
    programs.at(name)();
    return 0;
} catch (const Lacking& lacking) {
    std::cerr << "the driver lacks " << lacking.feature;
    return 77;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}

}  // namespace small_programs
