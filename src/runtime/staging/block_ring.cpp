#include "runtime/staging/block_ring.hpp"

#include <algorithm>

namespace clarion::detail {

void BlockRing::add(Queue& queue, std::span<const Stretch> arrays, std::size_t pieces) {
    if (arrays.empty()) return;
    if (!loan_) {
        std::size_t bytes = 0;
        for (const Stretch& array : arrays) bytes += array.bytes();
        borrow_slots(queue, bytes, pieces);
    }
    for (const Stretch& array : arrays) {
        // Evenly, since a short last block costs as many calls as a full one.
        const std::size_t element = array.flow->element_size;
        const std::size_t blocks = array.parts(block_bytes_);
        const std::size_t even = (array.count + blocks - 1) / blocks * element;
        const std::size_t bytes = std::min(block_bytes_, (even + 4095) / 4096 * 4096);
        for (std::size_t block = 0; block < array.parts(bytes); ++block)
            waiting_.push_back(array.part(block, bytes));
    }
}

void BlockRing::borrow_slots(Queue& queue, std::size_t first_bytes, std::size_t pieces) {
    const std::size_t expected_bytes = first_bytes * std::min<std::size_t>(pieces, 1024);
    constexpr std::size_t most_slots = 8;
    constexpr std::size_t page = Flow::max_element_size;
    const auto in_pages = [](std::size_t bytes) { return (bytes + page - 1) / page * page; };
    // A short job has smaller blocks, since nothing overlaps the copy of its first and its last.
    const std::size_t largest = queue.staging().block_bytes;
    block_bytes_ = std::clamp(expected_bytes / 4, largest / 4, largest);
    is_short_ = expected_bytes <= most_slots * largest;
    const std::size_t least = 2 * in_pages(largest / 4);
    const std::size_t blocks = pieces > 1 ? most_slots : expected_bytes / block_bytes_ + 1;
    const std::size_t wanted = in_pages(block_bytes_) * std::clamp<std::size_t>(blocks, 2, most_slots);
    const std::size_t lent = loan_.emplace(queue.pinned_pool(), wanted, least).bytes().size();
    block_bytes_ = std::min(block_bytes_, lent / 2);
    slot_bytes_ = in_pages(block_bytes_);
    slots_ = std::min(most_slots, lent / slot_bytes_);
}

BlockRing::Block& BlockRing::start() {
    Block& block = active_.emplace_back(waiting_.front(), &loan_->bytes()[started_ % slots_ * slot_bytes_]);
    waiting_.pop_front();
    ++started_;
    return block;
}

bool BlockRing::help() {
    return std::ranges::any_of(active_, [](Block& block) { return block.copy && block.copy->help(); });
}

}  // namespace clarion::detail
