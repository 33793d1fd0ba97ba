#include "check/reach/programs.hpp"

#include <CL/cl_ext.h>

namespace small_programs {

namespace {

#define USM(name) extension<std::remove_pointer_t<name##_fn>>(#name)

constexpr std::size_t usm_ints = 16;
constexpr std::size_t usm_bytes = usm_ints * sizeof(cl_int);

cl_int* shared_ints() {
    need_extension("cl_intel_unified_shared_memory");
    return static_cast<cl_int*>(
        USM(clSharedMemAllocINTEL)(context(), device(), nullptr, usm_bytes, 0, nullptr));
}

cl_kernel usm_kernel(const char* name, const cl_int* pointer, cl_int at) {
    static cl_program program = build(R"(kernel void store(global int* out, int at) { out[at] = 7; }
        kernel void look_back(global int* inner, int at) { inner[0] = inner[at] + 1; }
        kernel void count(global int* counts, int at) { atomic_inc(counts + at); })");
    cl_kernel kernel = kernel_of(program, name);
    require(USM(clSetKernelArgMemPointerINTEL)(kernel, 0, pointer));
    require(clSetKernelArg(kernel, 1, sizeof at, &at));
    return kernel;
}

}  // namespace

/// Each call goes to the very edge of its allocation, or if faulty one element further.
void usm_faults() {
    const int over = is_faulty() ? 1 : 0;
    cl_int* shared = shared_ints();
    auto* on_device =
        static_cast<cl_int*>(USM(clDeviceMemAllocINTEL)(context(), device(), nullptr, usm_bytes, 0, nullptr));
    auto* on_host = static_cast<cl_int*>(USM(clHostMemAllocINTEL)(context(), nullptr, usm_bytes, 0, nullptr));
    std::fill_n(shared, usm_ints, 0);
    std::fill_n(on_host, usm_ints, 0);
    const cl_int three = 3;
    cl_event filled = nullptr;
    require(
        USM(clEnqueueMemFillINTEL)(queue(), on_device, &three, sizeof three, usm_bytes, 0, nullptr, &filled));

    launch(usm_kernel("store", shared, 15 + over));
    launch(usm_kernel("look_back", on_device + 8, -8 - over));
    launch(usm_kernel("count", on_host, 15 + over));

    std::array<cl_int, 32> copied{};
    const std::size_t half = usm_bytes / 2 + over * sizeof(cl_int);
    USM(clEnqueueMemcpyINTEL)(queue(), CL_TRUE, copied.data(), on_device + 8, half, 1, &filled, nullptr);
    USM(clEnqueueMemFillINTEL)(queue(), on_device + 8, &three, sizeof three, half, 0, nullptr, nullptr);
    USM(clEnqueueMigrateMemINTEL)(queue(), shared + 8, half, CL_MIGRATE_MEM_OBJECT_HOST, 0, nullptr, nullptr);
    require(clFinish(queue()));
    std::cout << shared[15] << ' ' << copied[0] << ' ' << copied[7] << ' ' << on_host[15] << '\n';

    cl_kernel late = usm_kernel("store", shared, 0);
    const std::size_t items = 1;
    if (is_faulty()) require(USM(clMemBlockingFreeINTEL)(context(), shared));
    clEnqueueNDRangeKernel(queue(), late, 1, nullptr, &items, nullptr, 0, nullptr, nullptr);
    require(clFinish(queue()));
    USM(clMemFreeINTEL)(context(), shared);
    USM(clMemFreeINTEL)(context(), on_host + over);
    require(USM(clMemFreeINTEL)(context(), nullptr));

    for (int turn = 0; turn < 25; ++turn) {
        cl_int* scratch = shared_ints();
        if (!is_faulty()) require(USM(clMemFreeINTEL)(context(), scratch));
    }
}

void usm_short_host_block() {
    const std::vector<cl_int> values(is_faulty() ? usm_ints / 2 : usm_ints);
    cl_int* shared = shared_ints();
    USM(clEnqueueMemcpyINTEL)(queue(), CL_TRUE, shared, values.data(), usm_bytes, 0, nullptr, nullptr);
}

/// A blocking free waits for the commands that use its allocation, and for no others.
void usm_blocking_free() {
    cl_int* used = shared_ints();
    cl_int* idle = shared_ints();
    const std::vector<cl_int> values(usm_ints);
    require(
        USM(clEnqueueMemcpyINTEL)(queue(), CL_FALSE, used, values.data(), usm_bytes, 0, nullptr, nullptr));
    require(USM(clMemBlockingFreeINTEL)(context(), is_faulty() ? idle : used));
}

/// A fill on one queue, and a launch on another.
void usm_race() {
    cl_int* shared = shared_ints();
    cl_command_queue other = clCreateCommandQueueWithProperties(context(), device(), nullptr, nullptr);
    const cl_int zero = 0;
    const std::size_t items = 1;
    cl_event filled = nullptr;
    require(USM(clEnqueueMemFillINTEL)(other, shared, &zero, sizeof zero, usm_bytes, 0, nullptr, &filled));
    require(clFlush(other));
    require(clEnqueueNDRangeKernel(queue(), usm_kernel("store", shared, 0), 1, nullptr, &items, nullptr,
                                   is_faulty() ? 0 : 1, is_faulty() ? nullptr : &filled, nullptr));
    require(clFinish(queue()));
    require(clFinish(other));
}

}  // namespace small_programs
