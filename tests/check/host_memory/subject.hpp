#pragma once

// A program that runs with its faults or with them mended. The tests read what to expect from its comments:
// the line before a call says "// FINDING words" or "// NOTE words" of the message, and the words may go on
// with "; ROLE n", for a further place n lines from the call.

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <cstdio>
#include <cstdlib>

#define REQUIRE(condition) \
    ((condition) ? void() : (std::printf("%s:%d: %s\n", __FILE__, __LINE__, #condition), std::exit(1)))
#define OK(call) REQUIRE((call) == CL_SUCCESS)
#define STOPPED(call) REQUIRE((call) == (faulty ? CL_INVALID_VALUE : CL_SUCCESS))
#define NO_EVENTS 0, nullptr, nullptr

inline bool faulty = false;
inline cl_platform_id platform = nullptr;
inline cl_device_id device = nullptr;
inline cl_context context = nullptr;
inline cl_command_queue queue = nullptr;

/// twice(global int* values)
inline cl_program program = nullptr;

/// Of `scratch_size` bytes, for transfers.
inline cl_mem scratch = nullptr;
constexpr std::size_t scratch_size = 4 << 20;

void run_sizes();
void run_loans();
