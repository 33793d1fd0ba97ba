#include "instrumented/context.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <utility>

namespace clarion::instrumented {

void require(cl_int status, std::string_view call) {
    if (status != CL_SUCCESS)
        throw Uncheckable(fmt::format("Clarion's own {} failed with status {}", call, status));
}

cl_command_queue Context::own_queue(cl_device_id device) {
    const std::lock_guard lock(mutex_);
    Owned<cl_command_queue>& queue = queues_[device];
    cl_int status = CL_SUCCESS;
    if (!queue) queue.reset(driver.clCreateCommandQueue(context_, device, 0, &status));
    require(status, "clCreateCommandQueue");
    return queue.get();
}

Owned<cl_mem> Context::buffer(std::size_t size, const void* contents) const {
    cl_int status = CL_SUCCESS;
    Owned<cl_mem> made(driver.clCreateBuffer(context_, contents != nullptr ? CL_MEM_COPY_HOST_PTR : 0, size,
                                             const_cast<void*>(contents), &status));
    require(status, "clCreateBuffer");
    return made;
}

Owned<cl_mem> Context::zeroed_buffer(std::size_t size) const {
    return buffer(size, std::vector<char>(size).data());
}

void Context::read(cl_device_id device, cl_mem buffer, std::size_t offset, std::size_t size, void* into) {
    require(driver.clEnqueueReadBuffer(own_queue(device), buffer, CL_TRUE, offset, size, into, 0, nullptr,
                                       nullptr),
            "clEnqueueReadBuffer");
}

/// PoCL fills a pattern at a time, so the longest that fits is many times quicker.
void queue_fill(cl_command_queue queue, cl_mem buffer, std::size_t offset, std::size_t size,
                unsigned char byte, cl_event* event) {
    std::array<unsigned char, 16> pattern{};
    pattern.fill(byte);
    require(driver.clEnqueueFillBuffer(queue, buffer, pattern.data(), std::gcd(pattern.size(), offset | size),
                                       offset, size, 0, nullptr, event),
            "clEnqueueFillBuffer");
}

Owned<cl_program> Context::program_from(const std::string& source) const {
    const char* text = source.c_str();
    cl_int status = CL_SUCCESS;
    Owned<cl_program> program(driver.clCreateProgramWithSource(context_, 1, &text, nullptr, &status));
    require(status, "clCreateProgramWithSource");
    return program;
}

SizedBuffer Context::take_report(std::size_t size) {
    SizedBuffer report;
    if (const std::lock_guard lock(mutex_); !clean_reports_.empty()) {
        report = std::move(clean_reports_.back());
        clean_reports_.pop_back();
    }
    return report.size >= size ? std::move(report) : SizedBuffer{new_report(size), size};
}

Owned<cl_mem> Context::new_report(std::size_t size) const {
    if (!std::ranges::all_of(intercept::devices_of(context_), intercept::is_cpu)) return zeroed_buffer(size);
    // Drivers use whole pages in place.
    constexpr std::size_t page = 4096;
    size = (size + page - 1) / page * page;
    void* memory = std::aligned_alloc(page, size);
    if (memory == nullptr) throw Uncheckable("there was no memory for its report");
    std::memset(memory, 0, size);
    cl_int status = CL_SUCCESS;
    Owned<cl_mem> report(driver.clCreateBuffer(context_, CL_MEM_USE_HOST_PTR, size, memory, &status));
    if (status != CL_SUCCESS) std::free(memory);
    require(status, "clCreateBuffer");
    driver.clSetMemObjectDestructorCallback(
        report.get(), [](cl_mem, void* pages) { std::free(pages); }, memory);
    return report;
}

void Context::give_back(SizedBuffer report) {
    const std::lock_guard lock(mutex_);
    clean_reports_.push_back(std::move(report));
}

}  // namespace clarion::instrumented
