#include "tools/profile/read_back.hpp"

#include <algorithm>
#include <atomic>

#include "intercept/waiting.hpp"
#include "tools/profile/digest.hpp"

namespace clarion::tools::profile {

using namespace intercept;

namespace {

/// Whole rows, of one slice.
struct Band {
    std::array<std::size_t, 3> origin;
    std::array<std::size_t, 3> region;
};

cl_int read_band(const Call& call, const MemoryUse& use, const Band& band, void* target) {
    auto* queue = call.get<cl_command_queue>(Param::command_queue);
    auto* memory = static_cast<cl_mem>(use.object->handle);
    const auto after = call.list<cl_event>(Param::event_wait_list);
    const auto count = static_cast<cl_uint>(after.size());
    constexpr std::array<std::size_t, 3> start{};
    switch (use.shape) {
        case MemoryUse::Shape::span:
            return driver.clEnqueueReadBuffer(queue, memory, CL_TRUE, band.origin[0], band.region[0], target,
                                              count, after.data(), nullptr);
        case MemoryUse::Shape::rectangle:
            return driver.clEnqueueReadBufferRect(queue, memory, CL_TRUE, band.origin.data(), start.data(),
                                                  band.region.data(), use.row_pitch, use.slice_pitch, 0, 0,
                                                  target, count, after.data(), nullptr);
        default:
            return driver.clEnqueueReadImage(queue, memory, CL_TRUE, band.origin.data(), band.region.data(),
                                             0, 0, target, count, after.data(), nullptr);
    }
}

/// A native kernel, or one with SVM, may be waiting for the host to go on.
std::atomic<bool> kernels_can_hear_host = false;

bool may_wait_for(const Command& upload) {
    return !is_in_callback() && (upload.is_blocking || (may_wait_for_device() && !kernels_can_hear_host));
}

}  // namespace

void note_work(const Command& command) {
    if (command.type == CommandType::native_kernel ||
        (command.launch && std::ranges::any_of(command.launch->arguments, &KernelArgument::svm_pointer)))
        kernels_can_hear_host = true;
}

std::optional<bool> target_holds(const Call& call, const Command& upload, const HostSpan& source) {
    const MemoryUse& use = upload.uses.front();
    const bool is_unreadable = (use.memory()->flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)) != 0;
    if (is_unreadable || !may_wait_for(upload)) return std::nullopt;
    flush_other_queues(upload);

    // A piece at a time keeps the copy in the cache, and the first difference ends the search.
    constexpr std::size_t piece = std::size_t{1} << 20;
    const std::size_t axis = use.shape == MemoryUse::Shape::span ? 0 : 1;
    const std::size_t unit = bytes_in(source) / use.region[2] / use.region[axis];
    const std::size_t step = std::max<std::size_t>(piece / unit, 1);
    std::string held;
    std::size_t offset = 0;
    for (std::size_t slice = 0; slice < use.region[2]; ++slice) {
        for (std::size_t done = 0; done < use.region[axis]; done += step, offset += held.size()) {
            Band band{use.origin, {use.region[0], 1, 1}};
            band.origin[2] += slice;
            band.origin[axis] += done;
            band.region[axis] = std::min(step, use.region[axis] - done);
            held.resize(band.region[axis] * unit);
            if (read_band(call, use, band, held.data()) != CL_SUCCESS) return std::nullopt;
            if (!holds_at(source, offset, held)) return false;
        }
    }
    return true;
}

}  // namespace clarion::tools::profile
