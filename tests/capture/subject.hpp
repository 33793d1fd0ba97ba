#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <clarion/opencl.hpp>

#include <map>
#include <string>
#include <vector>

namespace subject {

constexpr std::size_t items = 64;
constexpr std::size_t bytes = items * sizeof(int);

/// It includes "lib/scale.h" from the folder in SUBJECT_HEADERS.
extern const char* const source;
std::string options();

/// Ends the process unless the status is CL_SUCCESS.
void must(cl_int status);

struct Setup {
    cl_device_id device = nullptr;
    cl_context context = nullptr;
    cl_command_queue queue = nullptr;
};

const Setup& setup();
cl_program usual_program();
cl_program from_source(const char* text);
cl_command_queue new_queue(cl_command_queue_properties properties = 0);

/// With first, first + 1 and so on.
cl_mem counting(int first, std::size_t count = items, cl_mem_flags flags = 0);

/// `out[i] += 3 * in[i] + add`, or without `in` if that is null.
cl_kernel mixing(cl_mem out, cl_mem in, int add, cl_program program = usual_program());

/// In groups of 16.
cl_event launch(cl_kernel kernel, cl_command_queue queue = setup().queue, std::vector<cl_event> after = {},
                std::size_t offset = 0);

void print_sum(cl_mem buffer, std::size_t count = items);

using Steps = std::map<std::string_view, void (*)()>;

Steps order_steps();
Steps program_steps();

}  // namespace subject
