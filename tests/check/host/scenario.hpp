#pragma once

// A scenario is a few OpenCL calls with one fault that `faulty` switches on. The test executable runs itself
// under `clarion check`, once with the faults and once without. Each scenario must then have its expected
// report, and none when correct; its own assertions must hold both times.

#include "intercept/driver.hpp"

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace clarion::test {

struct Expected {
    std::string kind;                ///< Empty where even the faulty run must be silent.
    std::vector<std::string> parts;  ///< Each is in the title, message, log, source line or places' roles.
    bool is_note = false;
    int line = 0;
};

template <class... Parts>
Expected finding(const char* kind, Parts... parts) {
    return {kind, {parts...}};
}

template <class... Parts>
Expected note(const char* kind, Parts... parts) {
    return {kind, {parts...}, true};
}

inline Expected at_line(int line, Expected expected) {
    expected.line = line;
    return expected;
}

inline Expected silence() {
    return {};
}

bool add_scenario(const char* suite, const char* name, bool is_alone, const Expected& expected,
                  void (*run)(bool faulty));

#define CLARION_SCENARIO(suite, name, is_alone, expected)                                          \
    void suite##name(bool faulty);                                                                 \
    const bool suite##name##_added = add_scenario(#suite, #name, is_alone, expected, suite##name); \
    void suite##name([[maybe_unused]] bool faulty)

/// These share a process, since a driver is slow to start.
#define SCENARIO(suite, name, expected) CLARION_SCENARIO(suite, name, false, expected)

/// For one that changes the whole process, or is judged at its exit.
#define LONE_SCENARIO(suite, name, expected) CLARION_SCENARIO(suite, name, true, expected)

// What scenarios work on. Each is made at its first use.
cl_platform_id platform();
cl_device_id device();

/// Then any address may be the host's own, be it that of freed SVM or the end of an allocation.
bool has_system_svm();
cl_context context();
cl_command_queue queue();

/// Its kernels are at the top of scenario.cpp.
cl_program program();

cl_context new_context();
cl_command_queue new_queue(cl_context owner, cl_command_queue_properties properties = 0);
cl_mem new_buffer(std::size_t bytes = 256, cl_mem_flags flags = 0, cl_context owner = context());
cl_mem new_sub_buffer(cl_mem parent, std::size_t origin, std::size_t size);
cl_mem new_image(std::size_t width, std::size_t height);
cl_program new_program(const char* source);
cl_kernel new_kernel(const char* name);
cl_event new_marker(cl_command_queue on = queue());

template <class Value>
cl_int set(cl_kernel kernel, cl_uint index, const Value& value) {
    return clSetKernelArg(kernel, index, sizeof(Value), &value);  // NOLINT(bugprone-sizeof-expression)
}

/// 'copy', with its arguments set.
cl_kernel new_copy(cl_mem in, cl_mem out);

/// Launches and waits.
cl_int launch(cl_kernel kernel, std::size_t global = 16, std::size_t local = 16);

/// Writes 7 to the first int of a buffer, or reads that int.
void write_seven(cl_mem buffer);
int first_int(cl_mem buffer);

/// The driver's own functions for an object, which neither the loader nor the layer sees.
const cl_icd_dispatch& dispatch_of(const void* handle);

/// Gives one object a copy of its driver's functions to change, to stand in for another vendor's.
cl_icd_dispatch& own_dispatch(void* handle);

/// What a call returns: `status` where the scenario is faulty, else success.
#define EXPECT_STATUS(call, status) EXPECT_EQ(call, faulty ? (status) : CL_SUCCESS)
#define EXPECT_OK(call) EXPECT_EQ(call, CL_SUCCESS)

}  // namespace clarion::test
