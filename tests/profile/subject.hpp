#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <clarion/clarion.hpp>

#include <map>

namespace subject {

constexpr std::size_t items = 4096;
constexpr std::size_t bytes = items * sizeof(float);

struct Setup {
    clarion::Context own;
    cl_context context = own.handle();
    cl_device_id device = own.device().handle;
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
    cl_mem buffer = clCreateBuffer(context, 0, bytes, nullptr, nullptr);
    clarion::Program program = own.build(R"(
        kernel void spin(global float* x) { for (int i = 0; i < 200; ++i) x[get_global_id(0)] = sqrt(x[get_global_id(0)] + i); }
        kernel void idle(global float* x) {}
        kernel void nudge(global float* x) { if (get_global_id(0) == 100) x[100] += 1; }
        kernel void tiled(global float* x, local float* more) {
            local float tile[64];
            tile[get_local_id(0)] = more[get_local_id(0)] = x[get_global_id(0)];
            barrier(CLK_LOCAL_MEM_FENCE);
            x[get_global_id(0)] = tile[63 - get_local_id(0)] + more[0];
        })");
};

const Setup& setup();

void launch(const char* name, cl_command_queue queue, cl_event* event = nullptr, cl_event after = nullptr);

using Steps = std::map<std::string_view, void (*)()>;

Steps transfer_steps();

}  // namespace subject
