#include "check/twin/context.hpp"

#include <fmt/core.h>

#include "check/twin/twin.hpp"

namespace clarion::check {

void require(cl_int status, std::string_view call) {
    if (status != CL_SUCCESS)
        throw Uncheckable(fmt::format("the checker's own {} failed with status {}", call, status));
}

std::shared_ptr<TwinContext> make_twin_context(cl_context context) {
    return std::make_shared<TwinContext>(context);
}

cl_command_queue TwinContext::own_queue(cl_device_id device) {
    const std::lock_guard lock(mutex_);
    Owned<cl_command_queue>& queue = queues_[device];
    cl_int status = CL_SUCCESS;
    if (!queue) queue.reset(driver.clCreateCommandQueue(context_, device, 0, &status));
    require(status, "clCreateCommandQueue");
    return queue.get();
}

Owned<cl_mem> TwinContext::zeroed_buffer(std::size_t size) const {
    std::vector<char> zeros(size);
    cl_int status = CL_SUCCESS;
    Owned<cl_mem> buffer(driver.clCreateBuffer(context_, CL_MEM_COPY_HOST_PTR, size, zeros.data(), &status));
    require(status, "clCreateBuffer");
    return buffer;
}

Owned<cl_program> TwinContext::program_from(const std::string& source) const {
    const char* text = source.c_str();
    cl_int status = CL_SUCCESS;
    Owned<cl_program> program(driver.clCreateProgramWithSource(context_, 1, &text, nullptr, &status));
    require(status, "clCreateProgramWithSource");
    return program;
}

ReportBuffer TwinContext::take_report(std::size_t size) {
    ReportBuffer report;
    if (const std::lock_guard lock(mutex_); !clean_reports_.empty()) {
        report = std::move(clean_reports_.back());
        clean_reports_.pop_back();
    }
    return report.size >= size ? std::move(report) : ReportBuffer{zeroed_buffer(size), size};
}

void TwinContext::give_back(ReportBuffer report) {
    const std::lock_guard lock(mutex_);
    clean_reports_.push_back(std::move(report));
}

}  // namespace clarion::check
