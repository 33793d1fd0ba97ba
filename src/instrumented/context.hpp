#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

#include "intercept/mirror/tool_state.hpp"
#include "intercept/query.hpp"

namespace clarion::instrumented {

using intercept::ask;
using intercept::ask_device;
using intercept::ask_text;
using intercept::driver;

/// A launch cannot be checked. The text completes "not checked, because ...".
class Uncheckable : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Throws Uncheckable if one of the checker's own calls failed.
void require(cl_int status, std::string_view call);

/// Throws Uncheckable.
void queue_fill(cl_command_queue queue, cl_mem buffer, std::size_t offset, std::size_t size,
                unsigned char byte, cl_event* event = nullptr);

struct Release {
    void operator()(cl_command_queue queue) const { driver.clReleaseCommandQueue(queue); }
    void operator()(cl_mem buffer) const { driver.clReleaseMemObject(buffer); }
    void operator()(cl_program program) const { driver.clReleaseProgram(program); }
    void operator()(cl_kernel kernel) const { driver.clReleaseKernel(kernel); }
    void operator()(cl_event event) const { driver.clReleaseEvent(event); }
};

/// One of the checker's own OpenCL objects.
template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

struct SizedBuffer {
    Owned<cl_mem> memory;
    std::size_t size = 0;
};

/// The checker's own queues and buffers in one of the program's contexts. Its functions throw Uncheckable.
class Context : public intercept::ToolState {
public:
    explicit Context(cl_context context) : context_(context) {}

    [[nodiscard]] cl_context handle() const { return context_; }

    /// A queue that none of the program's commands can hold up.
    cl_command_queue own_queue(cl_device_id device);

    /// With those contents, or else undefined.
    Owned<cl_mem> buffer(std::size_t size, const void* contents = nullptr) const;
    Owned<cl_mem> zeroed_buffer(std::size_t size) const;

    /// On the own queue. It waits.
    void read(cl_device_id device, cl_mem buffer, std::size_t offset, std::size_t size, void* into);

    Owned<cl_program> program_from(const std::string& source) const;

    /// A report of at least that size, all zero. Give it back if it stayed so.
    SizedBuffer take_report(std::size_t size);
    void give_back(SizedBuffer report);

private:
    /// For CPUs it lies in the host's memory, to be seen while a kernel runs: a command to read it would find
    /// every core taken.
    [[nodiscard]] Owned<cl_mem> new_report(std::size_t size) const;

    cl_context context_;
    std::mutex mutex_;
    std::map<cl_device_id, Owned<cl_command_queue>> queues_;
    std::vector<SizedBuffer> clean_reports_;
};

}  // namespace clarion::instrumented
