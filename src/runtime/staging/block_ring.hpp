#pragma once

#include <deque>
#include <optional>

#include "runtime/staging/thread_pool.hpp"
#include "runtime/staging/transfer.hpp"

namespace clarion::detail {

/// One direction of a staged transfer. Its blocks take turns with the slots of some pinned memory, and go
/// through two steps there: they are filled and then uploaded, or downloaded and then taken.
class BlockRing {
public:
    struct Block {
        Stretch stretch;
        std::byte* pinned;
        Event transfer{};
        std::optional<TaskBatch> copy{};

        Block(const Stretch& own, std::byte* slot) : stretch(own), pinned(slot) {}
    };

    /// `pieces` is how many the job has, this one among them.
    void add(Queue& queue, std::span<const Stretch> arrays, std::size_t pieces);

    /// The next block, if there is one and it can have a slot.
    [[nodiscard]] const Stretch* startable() const {
        return waiting_.empty() || active_.size() == slots_ ? nullptr : &waiting_.front();
    }
    Block& start();

    /// The oldest block in its first step, and in its second; or null.
    [[nodiscard]] Block* in_first_step() {
        return in_second_ < active_.size() ? &active_[in_second_] : nullptr;
    }
    [[nodiscard]] Block* in_second_step() { return in_second_ != 0 ? &active_.front() : nullptr; }

    void end_first_step() { ++in_second_; }
    void end_second_step() {
        active_.pop_front();
        --in_second_;
    }

    /// These count blocks from the start of the job.
    [[nodiscard]] std::size_t added() const { return started_ + waiting_.size(); }
    [[nodiscard]] std::size_t past_first_step() const { return past_second_step() + in_second_; }
    [[nodiscard]] std::size_t past_second_step() const { return started_ - active_.size(); }

    /// Whether the job looks so short that it will use each slot only once.
    [[nodiscard]] bool is_short() const { return is_short_; }

    /// Does one of the blocks' tasks on this thread. False if there is none.
    bool help();

private:
    void borrow_slots(Queue& queue, std::size_t first_bytes, std::size_t pieces);

    std::optional<PinnedPool::Loan> loan_;  // Outlives the tasks.
    std::size_t block_bytes_ = 0;
    std::size_t slot_bytes_ = 0;
    std::size_t slots_ = 0;
    bool is_short_ = false;
    std::deque<Stretch> waiting_;
    std::deque<Block> active_;
    std::size_t started_ = 0;
    std::size_t in_second_ = 0;
};

}  // namespace clarion::detail
