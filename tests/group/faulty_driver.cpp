#include "group/faulty_driver.hpp"

#include <dlfcn.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

namespace clarion::test {

namespace {

std::atomic<std::size_t> finishes = 0;
std::mutex faults_mutex;
std::map<cl_context, Fault> faults;

bool fails(cl_context handle, Fault fault) {
    const std::scoped_lock lock(faults_mutex);
    const auto found = faults.find(handle);
    return found != faults.end() && found->second == fault;
}

template <class Handle>
Handle ask_queue(cl_command_queue queue, cl_command_queue_info question) {
    Handle handle = nullptr;
    clGetCommandQueueInfo(queue, question, sizeof(void*), &handle, nullptr);
    return handle;
}

bool is_named_by(const char* variable, cl_device_id device) {
    const char* digits = std::getenv(variable);
    return digits != nullptr &&
           std::strchr(digits, '0' + static_cast<int>(Device::adopt(device).index)) != nullptr;
}

bool queue_fails(cl_command_queue queue, Fault fault) {
    if (fault == Fault::launch &&
        is_named_by("CANNOT_LAUNCH", ask_queue<cl_device_id>(queue, CL_QUEUE_DEVICE)))
        return true;
    return fails(ask_queue<cl_context>(queue, CL_QUEUE_CONTEXT), fault);
}

std::nullptr_t refuse(cl_int* status, cl_int cause) {
    if (status != nullptr) *status = cause;
    return nullptr;
}

}  // namespace

Faulty::Faulty(const Context& context, Fault fault) : handle_(context.handle()) {
    const std::scoped_lock lock(faults_mutex);
    faults[handle_] = fault;
}

Faulty::~Faulty() {
    const std::scoped_lock lock(faults_mutex);
    faults.erase(handle_);
}

std::size_t finish_calls() {
    return finishes;
}

#define REAL(function) reinterpret_cast<decltype(&::function)>(dlsym(RTLD_NEXT, #function))

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count,
                           const cl_device_id* members,
                           void (*notify)(const char*, const void*, size_t, void*), void* data,
                           cl_int* status) {
    if (is_named_by("CANNOT_OPEN", members[0])) return refuse(status, CL_DEVICE_NOT_AVAILABLE);
    return REAL(clCreateContext)(properties, count, members, notify, data, status);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts,
                                     const size_t* sizes, cl_int* status) {
    const char* nonsense = "#error this compiler is broken";
    if (fails(context, Fault::build))
        return REAL(clCreateProgramWithSource)(context, 1, &nonsense, nullptr, status);
    return REAL(clCreateProgramWithSource)(context, count, texts, sizes, status);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id* members,
                                     const size_t* sizes, const unsigned char** codes, cl_int* statuses,
                                     cl_int* status) {
    if (fails(context, Fault::build)) return refuse(status, CL_INVALID_BINARY);
    return REAL(clCreateProgramWithBinary)(context, count, members, sizes, codes, statuses, status);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* status) {
    if (fails(context, Fault::allocate)) return refuse(status, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    return REAL(clCreateBuffer)(context, flags, size, host, status);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* items, const size_t* group, cl_uint waits,
                              const cl_event* waited, cl_event* event) {
    if (queue_fails(queue, Fault::launch)) return CL_OUT_OF_RESOURCES;
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, group, waits, waited,
                                        event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                           void* host, cl_uint waits, const cl_event* waited, cl_event* event) {
    if (!queue_fails(queue, Fault::read))
        return REAL(clEnqueueReadBuffer)(queue, buffer, blocks, offset, size, host, waits, waited, event);
    std::memset(host, 0x55, size);
    return CL_OUT_OF_RESOURCES;
}

cl_int clFinish(cl_command_queue queue) {
    ++finishes;
    return REAL(clFinish)(queue);
}

// By now a kernel has written the borrowed memory.
void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                         size_t offset, size_t size, cl_uint waits, const cl_event* waited, cl_event* event,
                         cl_int* status) {
    if (queue_fails(queue, Fault::read)) return refuse(status, CL_OUT_OF_RESOURCES);
    return REAL(clEnqueueMapBuffer)(queue, buffer, blocks, flags, offset, size, waits, waited, event, status);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace clarion::test
