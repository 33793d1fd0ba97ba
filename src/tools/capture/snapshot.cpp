#include "tools/capture/snapshot.hpp"

#include <algorithm>

#include "instrumented/ending.hpp"

namespace clarion::tools::capture {

using namespace intercept;
using instrumented::require;

namespace {

/// Queues a read behind some events.
class Reader {
public:
    Reader(const Queue& queue, std::span<const cl_event> after)
        : queue_(queue),
          handle_(static_cast<cl_command_queue>(queue.handle)),
          count_(static_cast<cl_uint>(after.size())),
          after_(after.empty() ? nullptr : after.data()) {}

    OwnEvent read(const Piece& piece, std::byte* target) const {
        cl_event event = nullptr;
        require(piece.object->type == ObjectType::svm ? read_svm(piece, target, &event)
                                                      : read_memory(piece, target, &event),
                "read of its memory");
        return OwnEvent(event);
    }

private:
    static constexpr std::array<std::size_t, 3> corner{};

    cl_int read_svm(const Piece& piece, std::byte* target, cl_event* event) const {
        auto* copy =
            copy_function_of(queue_.device, static_cast<const SvmAllocation&>(*piece.object).is_usm());
        if (copy == nullptr) return CL_INVALID_OPERATION;
        return copy(handle_, CL_FALSE, target, piece.object->handle, piece.size, count_, after_, event);
    }

    cl_int read_memory(const Piece& piece, std::byte* target, cl_event* event) const {
        const auto& memory = static_cast<const Memory&>(*piece.object);
        auto* source = static_cast<cl_mem>(memory.handle);
        const cl_mem_flags flags = memory.flags | (memory.root ? memory.root->flags : 0);
        if ((flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)) != 0)
            return read_through_copy(memory, piece, target, event);
        return memory.is_image()
                   ? driver.clEnqueueReadImage(handle_, source, CL_FALSE, corner.data(), memory.pixels.data(),
                                               0, 0, target, count_, after_, event)
                   : driver.clEnqueueReadBuffer(handle_, source, CL_FALSE, piece.origin, piece.size, target,
                                                count_, after_, event);
    }

    /// The driver keeps the copy until the commands have ended.
    cl_int read_through_copy(const Memory& memory, const Piece& piece, std::byte* target,
                             cl_event* event) const {
        const auto copy = instrumented::Context(queue_.context).buffer(piece.size);
        auto* source = static_cast<cl_mem>(memory.handle);
        cl_event copied = nullptr;
        require(memory.is_image()
                    ? driver.clEnqueueCopyImageToBuffer(handle_, source, copy.get(), corner.data(),
                                                        memory.pixels.data(), 0, count_, after_, &copied)
                    : driver.clEnqueueCopyBuffer(handle_, source, copy.get(), piece.origin, 0, piece.size,
                                                 count_, after_, &copied),
                "copy of its memory");
        const OwnEvent owned(copied);
        return driver.clEnqueueReadBuffer(handle_, copy.get(), CL_FALSE, 0, piece.size, target, 1, &copied,
                                          event);
    }

    const Queue& queue_;
    cl_command_queue handle_;
    cl_uint count_;
    const cl_event* after_;
};

}  // namespace

Snapshot::~Snapshot() {
    if (status() <= CL_COMPLETE) return;
    // The driver has yet to write there, and waiting for it could hang.
    static std::atomic<Contents*> abandoned = nullptr;
    if (Contents* kept = contents_.release()) kept->abandoned_before = abandoned.exchange(kept);
}

void Snapshot::take(const Queue& queue, const Layout& layout, std::span<const cl_event> after) {
    std::vector<cl_event> awaited(after.begin(), after.end());
    contents_ = std::make_unique<Contents>();
    for (const captured::Storage& storage : layout.launch.storages)
        contents_->storages.emplace_back(storage.size);
    for (std::size_t storage = 0; storage < contents_->storages.size(); ++storage) {
        std::byte* next = contents_->storages[storage].data();
        for (const Piece& piece : layout.pieces[storage]) {
            events_.push_back(Reader(queue, awaited).read(piece, std::exchange(next, next + piece.size)));
            awaited = {events_.back().get()};
        }
    }
}

void Snapshot::include(cl_event event) {
    driver.clRetainEvent(event);
    events_.emplace_back(event);
}

std::vector<cl_event> Snapshot::events() const {
    std::vector<cl_event> handles(events_.size());
    std::ranges::transform(events_, handles.begin(), &OwnEvent::get);
    return handles;
}

cl_int Snapshot::status() const {
    cl_int worst = CL_COMPLETE;
    for (const OwnEvent& event : events_) {
        const cl_int state = instrumented::state_of(event);
        if (state > CL_COMPLETE) return state;
        worst = std::min(worst, state);
    }
    return worst;
}

}  // namespace clarion::tools::capture
