#include "group/faulty_driver.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <numeric>

#include "support/interpose.hpp"

namespace clarion::test {

namespace {

std::atomic<std::size_t> finishes = 0;
std::atomic<std::size_t> launches = 0;
std::mutex faults_mutex;
std::map<cl_context, Fault> faults;
std::map<cl_context, std::pair<std::string, std::string>> miscompilations;
std::map<cl_mem, cl_event> latest_maps;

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

/// 0 for the driver's own.
std::size_t group_limit(cl_kernel kernel) {
    if (const char* limit = std::getenv("KERNEL_GROUP_LIMIT")) return std::strtoul(limit, nullptr, 10);
    cl_context context = nullptr;
    clGetKernelInfo(kernel, CL_KERNEL_CONTEXT, sizeof(void*), &context, nullptr);
    return fails(context, Fault::small_groups) ? 64 : 0;
}

std::string as_compiled(cl_context context, cl_uint count, const char** texts, const size_t* sizes) {
    std::string source;
    for (cl_uint n = 0; n < count; ++n)
        source.append(texts[n], sizes != nullptr && sizes[n] != 0 ? sizes[n] : std::strlen(texts[n]));
    const std::scoped_lock lock(faults_mutex);
    const auto found = miscompilations.find(context);
    if (found == miscompilations.end()) return source;
    const auto& [right, wrong] = found->second;
    for (auto at = source.find(right); at != std::string::npos; at = source.find(right, at + wrong.size()))
        source.replace(at, right.size(), wrong);
    return source;
}

bool map_has_ended(cl_mem buffer) {
    const std::scoped_lock lock(faults_mutex);
    const auto map = latest_maps.extract(buffer);
    if (map.empty()) return true;
    cl_int status = CL_QUEUED;
    clGetEventInfo(map.mapped(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    clReleaseEvent(map.mapped());
    return status == CL_COMPLETE;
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

Miscompiling::Miscompiling(const Context& context, std::string right, std::string wrong)
    : handle_(context.handle()) {
    const std::scoped_lock lock(faults_mutex);
    miscompilations[handle_] = {std::move(right), std::move(wrong)};
}

Miscompiling::~Miscompiling() {
    const std::scoped_lock lock(faults_mutex);
    miscompilations.erase(handle_);
}

std::size_t launch_calls() {
    return launches;
}

std::size_t finish_calls() {
    return finishes;
}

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
    const std::string source = fails(context, Fault::build) ? "#error this compiler is broken"
                                                            : as_compiled(context, count, texts, sizes);
    const char* text = source.c_str();
    return REAL(clCreateProgramWithSource)(context, 1, &text, nullptr, status);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info question,
                                size_t size, void* answer, size_t* answer_size) {
    const cl_int status = REAL(clGetKernelWorkGroupInfo)(kernel, device, question, size, answer, answer_size);
    if (status != CL_SUCCESS || question != CL_KERNEL_WORK_GROUP_SIZE || answer == nullptr) return status;
    auto& limit = *static_cast<size_t*>(answer);
    if (group_limit(kernel) != 0) limit = std::min(limit, group_limit(kernel));
    return status;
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
    ++launches;
    if (queue_fails(queue, Fault::launch)) return CL_OUT_OF_RESOURCES;
    const std::size_t limit = group != nullptr ? group_limit(kernel) : 0;
    if (limit != 0 && std::reduce(group, group + dimensions, size_t{1}, std::multiplies()) > limit)
        return CL_INVALID_WORK_GROUP_SIZE;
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
    void* mapped =
        REAL(clEnqueueMapBuffer)(queue, buffer, blocks, flags, offset, size, waits, waited, event, status);
    if (mapped != nullptr && event != nullptr && queue_fails(queue, Fault::early_unmap)) {
        clRetainEvent(*event);
        const std::scoped_lock lock(faults_mutex);
        latest_maps[buffer] = *event;
    }
    return mapped;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void* mapped, cl_uint waits,
                               const cl_event* waited, cl_event* event) {
    if (!map_has_ended(buffer)) return CL_INVALID_VALUE;
    return REAL(clEnqueueUnmapMemObject)(queue, buffer, mapped, waits, waited, event);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

INTERPOSE(clCreateContext);
INTERPOSE(clCreateProgramWithSource);
INTERPOSE(clGetKernelWorkGroupInfo);
INTERPOSE(clCreateProgramWithBinary);
INTERPOSE(clCreateBuffer);
INTERPOSE(clEnqueueNDRangeKernel);
INTERPOSE(clEnqueueReadBuffer);
INTERPOSE(clFinish);
INTERPOSE(clEnqueueMapBuffer);
INTERPOSE(clEnqueueUnmapMemObject);

}  // namespace clarion::test
