#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "check/twin/handle.hpp"

namespace clarion::check {

struct ReportBuffer {
    Owned<cl_mem> memory;
    std::size_t size = 0;
};

/// Its functions throw Uncheckable.
class TwinContext {
public:
    explicit TwinContext(cl_context context) : context_(context) {}

    [[nodiscard]] cl_context handle() const { return context_; }

    /// A queue that none of the program's commands can hold up.
    cl_command_queue own_queue(cl_device_id device);

    Owned<cl_mem> zeroed_buffer(std::size_t size) const;
    Owned<cl_program> program_from(const std::string& source) const;

    /// A report of at least that size, all zero. Give it back if it stayed so.
    ReportBuffer take_report(std::size_t size);
    void give_back(ReportBuffer report);

private:
    cl_context context_;
    std::mutex mutex_;
    std::map<cl_device_id, Owned<cl_command_queue>> queues_;
    std::vector<ReportBuffer> clean_reports_;
};

}  // namespace clarion::check
