// A transfer through pinned memory. The caller's thread makes every call to the driver; the pool copies.

#include <algorithm>

#include "base/system/memory.hpp"
#include "runtime/polled_wait.hpp"
#include "runtime/staging/block_ring.hpp"
#include "runtime/staging/memory_hints.hpp"
#include "runtime/staging/page_faults.hpp"

namespace clarion::detail {

namespace {

/// Long enough to bridge the gaps in a job, and between calls in a loop.
constexpr std::chrono::microseconds spin_after_copy{500};

/// Throws if the command failed.
bool has_ended(const Event& event) {
    if (!is_over(event.handle())) return false;
    event.wait();
    return true;
}

class StagedTransfer {
public:
    StagedTransfer(Queue& queue, const TransferJob& job)
        : queue_(queue), job_(job), beside_(job.pieces > 1 ? &queue.copy_queues() : nullptr) {}

    Event run() {
        try {
            drive();
        } catch (...) {
            // No command may be left running on the pinned memory.
            clFinish(queue_.handle());
            if (beside_ != nullptr) beside_->finish();
            throw;
        }
        return first_.through(last_);
    }

private:
    using Block = BlockRing::Block;
    using Clock = std::chrono::steady_clock;

    /// A piece that has been opened and is not yet done.
    struct Piece {
        std::size_t uploads_end;  // How many blocks the rings had with it.
        std::size_t downloads_end;
        bool has_inputs;
        bool has_outputs;
        Event worked{};
    };

    void drive() {
        // A copy on this thread holds up the next step, which pays only where there are few other threads.
        const std::chrono::microseconds patience(host_threads() > 8 ? 50 : 0);
        auto last_step = Clock::now();
        auto next_poll = last_step + poll_interval;
        while (done_ < job_.pieces) {
            if (step()) {
                last_step = Clock::now();
            } else {
                const auto idle = Clock::now() - last_step;
                if (idle < patience || (!uploads_.help() && !downloads_.help())) pause_after(idle);
            }
            if (job_.hooks.poll && Clock::now() >= next_poll) {
                job_.hooks.poll();
                next_poll = Clock::now() + poll_interval;
            }
        }
    }

    /// Takes the most urgent step that needs no waiting: first what keeps the threads busy, then the device.
    bool step() {
        return start_fill() || open() || start_take() || launch() || start_upload() || start_download() ||
               end_take() || end_upload() || close();
    }

    Piece& piece(std::size_t number) { return pieces_[number - done_]; }

    bool open() {
        if (opened_ == job_.pieces || opened_ == done_ + Pipeline::depth) return false;
        // The newest piece counts only until its launch, since it cannot be taken before the next is filled.
        const bool has_work = launched_ < opened_ || done_ + 1 < opened_;
        if (has_work && job_.hooks.is_ready && !job_.hooks.is_ready(opened_)) return false;
        const PieceArrays arrays(job_, opened_++);
        uploads_.add(queue_, arrays.inputs, job_.pieces);
        downloads_.add(queue_, arrays.outputs, job_.pieces);
        pieces_.push_back(
            {uploads_.added(), downloads_.added(), !arrays.inputs.empty(), !arrays.outputs.empty()});
        return true;
    }

    void start_copy(Block& block, bool demotes) const {
        const std::size_t most = task_bytes(queue_);
        const std::size_t bytes = std::clamp(block.stretch.bytes() / host_threads(), most / 4, most);
        const auto copy = [&block, bytes, demotes](std::size_t part) {
            const std::span memory = block.stretch.visit_part(part, bytes, block.pinned);
            if (demotes) base::demote_from_core(memory);
        };
        const std::size_t parts = block.stretch.parts(bytes);
        // Waking a thread would take longer than all of a tiny job.
        const bool is_tiny = job_.pieces == 1 && block.stretch.bytes() <= most;
        for (std::size_t part = 0; is_tiny && part < parts; ++part) copy(part);
        block.copy.emplace(is_tiny ? 0 : parts, copy, spin_after_copy);
    }

    bool start_fill() {
        if (uploads_.startable() == nullptr) return false;
        // In a long job the cores have no time for that, and later blocks push the earlier ones out anyway.
        start_copy(uploads_.start(), uploads_.is_short());
        return true;
    }

    bool start_upload() {
        Block* block = uploads_.in_first_step();
        if (block == nullptr || !block->copy->is_done()) return false;
        const Place to = block->stretch.place;
        const std::size_t bytes = block->stretch.bytes();
        if (beside_ != nullptr) {
            block->transfer = beside_->upload(block->pinned, to, bytes);
        } else {
            block->transfer =
                queue_.transfer("upload", "clEnqueueWriteBuffer", bytes, [&](auto queue, auto event) {
                    return clEnqueueWriteBuffer(queue, to.buffer, CL_FALSE, to.offset, bytes, block->pinned,
                                                0, nullptr, event);
                });
            queue_.flush();
        }
        note(block->transfer);
        last_upload_ = block->transfer;
        uploads_.end_first_step();
        return true;
    }

    bool end_upload() {
        const Block* block = uploads_.in_second_step();
        if (block == nullptr || !has_ended(block->transfer)) return false;
        uploads_.end_second_step();
        return true;
    }

    bool launch() {
        if (launched_ == opened_) return false;
        Piece& next = piece(launched_);
        if (uploads_.past_first_step() < next.uploads_end) return false;
        page_faults_.start_through(launched_ + 1);
        if (beside_ != nullptr && next.has_inputs) queue_.queue_behind(last_upload_.handle());
        if (job_.work) job_.work(launched_);
        if (beside_ != nullptr || (job_.work && !next.has_outputs)) next.worked = queue_.mark();
        ++launched_;
        return true;
    }

    bool start_download() {
        const Stretch* next = downloads_.startable();
        if (next == nullptr || next->piece >= launched_) return false;
        Block& block = downloads_.start();
        const Place from = block.stretch.place;
        const std::size_t bytes = block.stretch.bytes();
        if (beside_ != nullptr) {
            block.transfer = beside_->download(from, block.pinned, bytes, piece(block.stretch.piece).worked);
        } else {
            block.transfer =
                queue_.transfer("download", "clEnqueueReadBuffer", bytes, [&](auto queue, auto event) {
                    return clEnqueueReadBuffer(queue, from.buffer, CL_FALSE, from.offset, bytes, block.pinned,
                                               0, nullptr, event);
                });
            queue_.flush();
        }
        note(block.transfer);
        return true;
    }

    bool start_take() {
        Block* block = downloads_.in_first_step();
        if (block == nullptr) return false;
        const std::size_t next = block->stretch.piece + 1;
        if (next < job_.pieces && (next == opened_ || uploads_.past_first_step() < piece(next).uploads_end))
            return false;
        if (!has_ended(block->transfer) || !page_faults_.are_done_through(block->stretch.piece)) return false;
        start_copy(*block, false);
        downloads_.end_first_step();
        return true;
    }

    bool end_take() {
        const Block* block = downloads_.in_second_step();
        if (block == nullptr || !block->copy->is_done()) return false;
        downloads_.end_second_step();
        return true;
    }

    bool close() {
        if (done_ == launched_) return false;
        const Piece& oldest = pieces_.front();
        if (uploads_.past_second_step() < oldest.uploads_end ||
            downloads_.past_second_step() < oldest.downloads_end)
            return false;
        if (!oldest.has_outputs && job_.work && !has_ended(oldest.worked)) return false;
        pieces_.pop_front();
        ++done_;
        if (job_.hooks.done) job_.hooks.done(done_ - 1);
        return true;
    }

    void note(const Event& transfer) {
        if (first_.handle() == nullptr) first_ = transfer;
        last_ = transfer;
    }

    Queue& queue_;
    const TransferJob& job_;
    CopyQueues* beside_;  // Null for one piece, whose commands can only follow one another anyway.
    BlockRing uploads_;
    BlockRing downloads_;
    PageFaults page_faults_{job_};
    std::deque<Piece> pieces_;
    std::size_t opened_ = 0;  // These three count pieces.
    std::size_t launched_ = 0;
    std::size_t done_ = 0;
    Event last_upload_;
    Event first_;
    Event last_;
};

}  // namespace

Event run_staged(Queue& queue, const TransferJob& job) {
    // Commands that came through a raw handle may still be writing the host memory that the job reads.
    if (!job.inputs.empty()) queue.finish(job.hooks.poll);
    return StagedTransfer(queue, job).run();
}

}  // namespace clarion::detail
