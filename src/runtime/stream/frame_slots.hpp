#pragma once

#include <clarion/frame_stream.hpp>

#include <vector>

#include "runtime/queue.hpp"

namespace clarion::detail {

/// The memory of a stream's frames, and the commands that take one to the device and back. A slot is used by
/// one thread at a time, and is sent again only after it was waited for.
class FrameSlots {
public:
    /// One frame's input or output.
    struct Side {
        Memory mappable;
        Memory on_device;      ///< What the work gets: `mappable` itself, unless frames are copied.
        void* host = nullptr;  ///< Null while it is not mapped.
    };

    struct Slot {
        Side input;
        Side output;
        Event input_moved;   ///< Its upload, or its mapping after the work.
        Event output_moved;  ///< Its download or mapping: the frame's last command.
    };

    FrameSlots(const Context& context, FrameRing::Array input, FrameRing::Array output,
               const FrameStreamOptions& options);
    FrameSlots(const FrameSlots&) = delete;
    FrameSlots& operator=(const FrameSlots&) = delete;
    ~FrameSlots();

    [[nodiscard]] std::size_t size() const noexcept { return slots_.size(); }
    [[nodiscard]] Slot& of_frame(std::uint64_t number) { return slots_[number % slots_.size()]; }

    /// Whatever the Context queues from now on sees the slot's input.
    void send(Slot& slot);

    /// The host gets the slot back after whatever the Context has queued so far.
    void recall(Slot& slot);

    /// Until the host has the slot back.
    static void wait(const Slot& slot);

private:
    Side make_side(FrameRing::Array array);
    Event map(Side& side);
    cl_int unmap(Side& side) noexcept;
    void release() noexcept;
    void check(cl_int status, std::string_view call) const;

    std::shared_ptr<Queue> queue_;
    bool copies_;
    std::vector<Slot> slots_;
};

}  // namespace clarion::detail
