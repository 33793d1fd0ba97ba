#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "instrumented/handle.hpp"

namespace clarion::check {

struct SizedBuffer {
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

    /// With those contents, or else undefined.
    Owned<cl_mem> buffer(std::size_t size, const void* contents = nullptr) const;
    Owned<cl_mem> zeroed_buffer(std::size_t size) const;

    /// On the own queue, without waiting.
    void fill(cl_device_id device, cl_mem buffer, std::size_t offset, std::size_t size, unsigned char byte);

    Owned<cl_program> program_from(const std::string& source) const;

    /// A report of at least that size, all zero. Give it back if it stayed so.
    SizedBuffer take_report(std::size_t size);
    void give_back(SizedBuffer report);

    /// Memory of at least that size for one launch's shadows. The context keeps the last that it got back.
    SizedBuffer take_shadow(std::size_t size);
    void give_back_shadow(SizedBuffer shadow);

private:
    cl_context context_;
    std::mutex mutex_;
    std::map<cl_device_id, Owned<cl_command_queue>> queues_;
    std::vector<SizedBuffer> clean_reports_;
    SizedBuffer spare_shadow_;
};

}  // namespace clarion::check
