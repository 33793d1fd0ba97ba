// Memory that is freed or changed while OpenCL uses it.

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstring>

#include "check/host_memory/subject.hpp"

namespace {

constexpr std::size_t count = 1024;
constexpr std::size_t bytes = count * sizeof(int);

int* sevens() {
    auto* values = static_cast<int*>(std::aligned_alloc(4096, bytes));
    for (std::size_t index = 0; index < count; ++index) values[index] = 7;
    return values;
}

int first_of(cl_mem buffer) {
    int value = 0;
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, NO_EVENTS));
    return value;
}

cl_event upload(const int* values, cl_command_queue on = queue) {
    cl_event event = nullptr;
    OK(clEnqueueWriteBuffer(on, scratch, CL_FALSE, 0, bytes, values, 0, nullptr, &event));
    OK(clFlush(on));
    return event;
}

cl_kernel twice(cl_mem values) {
    cl_kernel kernel = clCreateKernel(program, "twice", nullptr);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &values));
    return kernel;
}

cl_mem buffer_on(void* memory) {
    return clCreateBuffer(context, CL_MEM_USE_HOST_PTR, bytes, memory, nullptr);
}

void await(const std::atomic<bool>& flag) {
    while (!flag) usleep(100);
}

#define LAUNCH(kernel) clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &count, nullptr, NO_EVENTS)

void freed_before_the_write_starts() {
    int* values = sevens();
    cl_event gate = clCreateUserEvent(context, nullptr);
    OK(clEnqueueWriteBuffer(queue, scratch, CL_FALSE, 0, bytes, values, 1, &gate, nullptr));
    // FINDING a non-blocking clEnqueueWriteBuffer may still read it; command queued -2
    if (faulty) std::free(values);
    std::memset(sevens(), 0, bytes);  // It would get the same block, had that not been held back.
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    REQUIRE(first_of(scratch) == 7);
}

void other_ways_to_free() {
    int* array = new int[2 * count];
    OK(clEnqueueReadBuffer(queue, scratch, faulty ? CL_FALSE : CL_TRUE, 0, bytes, array + count, NO_EVENTS));
    // FINDING clEnqueueReadBuffer may still write it; command queued -2
    delete[] array;
    OK(clFinish(queue));

    int* values = sevens();
    upload(values);
    faulty ? usleep(20'000) : clFinish(queue);  // Time is no wait.
    // FINDING was reallocated while
    auto* longer = static_cast<int*>(std::realloc(values, 2 * bytes));
    REQUIRE(longer[count - 1] == 7);

    void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    OK(clEnqueueReadBuffer(queue, scratch, faulty ? CL_FALSE : CL_TRUE, 0, bytes, pages, NO_EVENTS));
    // FINDING a mapping of 4096 bytes was unmapped while
    REQUIRE(munmap(pages, bytes) == 0);
    OK(clFinish(queue));
}

void waits() {
    cl_command_queue other = clCreateCommandQueue(context, device, 0, nullptr);
    int* values = sevens();
    cl_event written = upload(values, other);
    if (!faulty) OK(clEnqueueBarrierWithWaitList(queue, 1, &written, nullptr));
    OK(clFinish(queue));
    // FINDING may still read it
    std::free(values);
    OK(clFinish(other));

    int* early = sevens();
    int* late = sevens();
    const cl_event events[]{upload(early), upload(late)};
    OK(clWaitForEvents(1, &events[faulty ? 0 : 1]));
    std::free(early);
    // FINDING may still read it
    std::free(late);

    values = sevens();
    written = upload(values);
    for (cl_int status = CL_QUEUED; status != CL_COMPLETE;)
        OK(clGetEventInfo(written, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr));
    std::free(values);
}

void frees_in_callbacks() {
    static std::atomic<bool> is_freed = false;
    int* values = sevens();
    const auto on_event = [](cl_event, cl_int, void* memory) {
        std::free(memory);
        is_freed = true;
    };
    OK(clSetEventCallback(upload(values), CL_COMPLETE, on_event, values));
    await(is_freed);

    is_freed = false;
    values = sevens();
    cl_mem buffer = buffer_on(values);
    const auto on_destruction = [](cl_mem, void* memory) {
        std::free(memory);
        is_freed = true;
    };
    OK(clSetMemObjectDestructorCallback(buffer, on_destruction, values));
    OK(clEnqueueCopyBuffer(queue, buffer, scratch, 0, 0, bytes, NO_EVENTS));
    OK(clReleaseMemObject(buffer));
    OK(clFinish(queue));
    await(is_freed);
}

void frees_by_others() {
    int* values = sevens();
    upload(values);
    if (const pid_t child = fork(); child != 0) {
        waitpid(child, nullptr, 0);
    } else {
        std::free(values);
        _exit(0);
    }

    // The driver frees what it has mapped, before the program has waited.
    cl_mem pinned = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, nullptr);
    void* mapped = clEnqueueMapBuffer(queue, pinned, CL_TRUE, CL_MAP_WRITE, 0, bytes, NO_EVENTS, nullptr);
    upload(static_cast<int*>(std::memset(mapped, 0, bytes)));
    OK(clEnqueueUnmapMemObject(queue, pinned, mapped, NO_EVENTS));
    OK(clReleaseMemObject(pinned));
    OK(clFinish(queue));
}

void freed_under_a_buffer() {
    int* values = sevens();
    cl_mem buffer = buffer_on(values);
    OK(LAUNCH(twice(buffer)));
    OK(clReleaseMemObject(buffer));
    if (!faulty) OK(clFinish(queue));
    // FINDING clEnqueueNDRangeKernel may still use it through CL_MEM_USE_HOST_PTR; command queued -4
    std::free(values);

    values = sevens();
    buffer = buffer_on(values);
    if (faulty) std::free(values);
    // FINDING under a buffer of 4096 bytes was freed; freed -2
    OK(LAUNCH(twice(buffer)));
    REQUIRE(first_of(buffer) == 14);

    void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    buffer = buffer_on(pages);
    if (faulty) munmap(pages, bytes);
    // FINDING stopped with CL_INVALID_MEM_OBJECT; freed -2
    REQUIRE(LAUNCH(twice(buffer)) == (faulty ? CL_INVALID_MEM_OBJECT : CL_SUCCESS));

    values = sevens();
    buffer = buffer_on(values);
    if (!faulty) OK(clReleaseMemObject(buffer));
    // NOTE was freed before the buffer was released
    std::free(values);
    if (faulty) OK(clReleaseMemObject(buffer));
}

/// A program that leaks its buffers must not be made to leak their memory too.
void much_freed_under_buffers() {
    void* large = std::aligned_alloc(4096, std::size_t{256} << 20);
    cl_mem first = buffer_on(std::memset(large, 0, bytes));
    int* values = sevens();
    cl_mem second = buffer_on(values);
    if (faulty) std::free(large);
    if (faulty) std::free(values);
    // FINDING under a buffer of 4096 bytes was freed; freed -3
    OK(clEnqueueCopyBuffer(queue, first, scratch, 0, 0, bytes, NO_EVENTS));
    // FINDING stopped with CL_INVALID_MEM_OBJECT; freed -4
    REQUIRE(LAUNCH(twice(second)) == (faulty ? CL_INVALID_MEM_OBJECT : CL_SUCCESS));
    OK(clFinish(queue));
    OK(clReleaseMemObject(first));
}

void changed_under_a_buffer() {
    int* values = sevens();
    cl_mem buffer = buffer_on(values);
    cl_kernel kernel = twice(buffer);
    for (int turn = 0; turn < 3; ++turn) {  // On a CPU, these change the memory too.
        OK(LAUNCH(kernel));
        OK(LAUNCH(kernel));
        OK(clFinish(queue));
    }
    if (faulty) values[count - 1] = 1;
    const cl_buffer_region half{0, bytes / 2};
    cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &half, nullptr);
    // FINDING the host has changed the CL_MEM_USE_HOST_PTR memory
    OK(clEnqueueCopyBuffer(queue, part, scratch, 0, 0, 4, NO_EVENTS));

    const cl_map_flags flags = faulty ? CL_MAP_READ : CL_MAP_WRITE;
    static_cast<int*>(clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, 0, bytes, NO_EVENTS, nullptr))[3] = 1;
    // FINDING not mapped for writing
    OK(clEnqueueUnmapMemObject(queue, buffer, values, NO_EVENTS));
    OK(clFinish(queue));

    values[0] = 5;  // A write from the buffer's own memory may announce a change.
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, bytes, values, NO_EVENTS));
    REQUIRE(first_of(buffer) == 5);

    values[1] = 6;  // Nor does one matter that is overwritten.
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, bytes, sevens(), NO_EVENTS));

    // The unmap has nothing to copy back.
    clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, bytes, NO_EVENTS, nullptr);
    OK(clEnqueueUnmapMemObject(queue, buffer, values, NO_EVENTS));
    OK(clReleaseMemObject(part));
    OK(clReleaseMemObject(buffer));
    std::free(values);
}

void two_buffers_on_one_block() {
    int* values = sevens();
    cl_mem idle = buffer_on(values);
    OK(LAUNCH(twice(buffer_on(values))));
    OK(clFinish(queue));
    first_of(idle);
}

void protected_under_a_buffer() {
    const auto page = static_cast<std::size_t>(getpagesize());
    auto* pages = static_cast<char*>(
        mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 2 * page, pages, nullptr);
    cl_device_type type = 0;
    OK(clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, nullptr));
    first_of(buffer);
    // Other drivers may copy all of it.
    if (type == CL_DEVICE_TYPE_CPU) REQUIRE(mprotect(pages + page, page, PROT_NONE) == 0);
    REQUIRE(first_of(buffer) == 0);
    OK(clReleaseMemObject(buffer));
}

}  // namespace

void run_loans() {
    freed_before_the_write_starts();
    other_ways_to_free();
    waits();
    frees_in_callbacks();
    frees_by_others();
    freed_under_a_buffer();
    much_freed_under_buffers();
    changed_under_a_buffer();
    two_buffers_on_one_block();
    protected_under_a_buffer();
}
