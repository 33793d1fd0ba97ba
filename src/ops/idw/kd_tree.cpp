#include "ops/idw/kd_tree.hpp"

#include "ops/idw/blocks.hpp"

#include <bit>

namespace clarion::detail::shepard {
namespace {

using Word = std::uint64_t;
constexpr std::size_t word_bits = 64;

/// Goes through the set bits of some words, or through the clear ones.
class BitCursor {
public:
    /// Starts at the bit `first`, and then passes over `skipped` of those that it would stop at.
    BitCursor(std::span<const Word> words, bool set, std::size_t first, std::size_t skipped)
        : words_(words), flip_(set ? 0 : ~Word{0}), index_(first / word_bits) {
        rest_ = (words_[index_] ^ flip_) & (~Word{0} << first % word_bits);
        while (skipped >= word_bits) {
            skipped -= static_cast<std::size_t>(std::popcount(rest_));
            rest_ = words_[++index_] ^ flip_;
        }
        for (; skipped != 0; --skipped) next();
    }

    std::size_t next() {
        while (rest_ == 0) rest_ = words_[++index_] ^ flip_;
        const auto bit = static_cast<std::size_t>(std::countr_zero(rest_));
        rest_ &= rest_ - 1;
        return index_ * word_bits + bit;
    }

private:
    std::span<const Word> words_;
    Word flip_;
    std::size_t index_;
    Word rest_;
};

/// The set bits from `first` on.
std::size_t count_bits(std::span<const Word> words, std::size_t first) {
    std::size_t count = 0;
    for (std::size_t index = first / word_bits; index < words.size(); ++index, first = 0)
        count += static_cast<std::size_t>(std::popcount(words[index] >> first % word_bits));
    return count;
}

/// Marks each entry's side in a bit of `words`, and then swaps only those on the wrong side. Neither step
/// has a branch that depends on a coordinate, and threads can share both.
std::size_t partition_through(std::span<Word> words, std::span<Entry> entries, std::size_t axis,
                              double pivot) {
    in_blocks(entries.size(), [&](std::size_t begin, std::size_t end) {
        for (; begin < end; begin += word_bits) {
            Word word = 0;
            for (std::size_t index = std::min(begin + word_bits, end); index-- > begin;)
                word = 2 * word + static_cast<Word>(entries[index].position[axis] < pivot);
            words[begin / word_bits] = word;
        }
    });
    const std::size_t below = count_bits(words, 0);
    const std::size_t pairs = count_bits(words, below);
    if (pairs == 0) return below;
    const auto swap_pairs = [&](std::size_t begin, std::size_t end) {
        BitCursor too_high(words, /*set=*/false, 0, begin);
        BitCursor too_low(words, /*set=*/true, below, begin);
        for (; begin < end; ++begin) std::swap(entries[too_high.next()], entries[too_low.next()]);
    };
    // Each block counts the bits before it, so there are few.
    in_blocks(pairs, swap_pairs, std::max(light_block / 2, pairs / 32));
    return below;
}

/// A coordinate that about `count` entries are below. Where it can tell, it errs towards the middle, so that
/// what is left to search is the smaller part.
double guess_pivot(std::span<const Entry> entries, std::size_t axis, std::size_t count) {
    const std::size_t size = entries.size();
    if (size < 512) {
        const double first = entries.front().position[axis];
        const double last = entries.back().position[axis];
        return std::min(std::max(entries[size / 2].position[axis], std::min(first, last)),
                        std::max(first, last));
    }
    std::array<double, 255> memory;
    const auto picks = std::span(memory).first(std::min(memory.size(), size / 64));
    for (std::size_t pick = 0; pick < picks.size(); ++pick)
        picks[pick] = entries[(2 * pick + 1) * size / (2 * picks.size())].position[axis];
    const std::size_t margin = 1 + picks.size() / 32;
    const std::size_t rank = count * picks.size() / size;
    const std::size_t chosen = 2 * count < size ? rank + margin : rank - margin;
    std::ranges::nth_element(picks, picks.begin() + static_cast<std::ptrdiff_t>(chosen));
    return picks[chosen];
}

}  // namespace

Box bounds_of(std::span<const Entry> entries) {
    const auto of_block = [&](std::size_t begin, std::size_t end) {
        Box box;
        for (; begin < end; ++begin) box.add(entries[begin].position);
        return box;
    };
    return reduce_blocks(entries.size(), of_block, joined);
}

std::size_t move_below_first(std::span<Entry> entries, std::size_t axis, double pivot) {
    const std::size_t count = divide_up(entries.size(), word_bits);
    std::array<Word, 256> few;
    if (count <= few.size()) return partition_through(std::span(few).first(count), entries, axis, pivot);
    return partition_through(UnfilledArray<Word>(count).all(), entries, axis, pivot);
}

// Quickselect. Contrived orders that defeat its pivots are left to std::nth_element, which is several times
// slower, since its branches cannot be predicted.
std::size_t move_lowest_first(std::span<Entry> entries, std::size_t axis, std::size_t count) {
    std::size_t wanted = count;
    for (int poor_pivots = 0; wanted != 0 && wanted != entries.size();) {
        if (poor_pivots == 8) {
            std::ranges::nth_element(entries, entries.begin() + static_cast<std::ptrdiff_t>(wanted), {},
                                     [axis](const Entry& entry) { return entry.position[axis]; });
            break;
        }
        const std::size_t before = entries.size();
        const double pivot = guess_pivot(entries, axis, wanted);
        std::size_t lower = move_below_first(entries, axis, pivot);
        if (lower == 0) {
            // The pivot is the least, and any of the entries that equal it will do.
            lower = move_below_first(entries, axis, std::nextafter(pivot, Box::far));
            if (wanted <= lower) break;
        }
        if (wanted < lower) {
            entries = entries.first(lower);
        } else {
            entries = entries.subspan(lower);
            wanted -= lower;
        }
        if (entries.size() > before - before / 16) ++poor_pivots;
    }
    return count;
}

}  // namespace clarion::detail::shepard
