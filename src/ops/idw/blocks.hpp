#pragma once

// Passes over many samples on all host threads. The blocks are the same whatever the number of threads, and
// so are the results.

#include "ops/common/parallel.hpp"
#include "ops/common/rounding.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace clarion::detail::shepard {

/// So many light steps pay for waking a thread.
inline constexpr std::size_t light_block = 1 << 14;

/// Calls `work(begin, end)` on blocks that cover 0 to `count`.
template <class Work>
void in_blocks(std::size_t count, const Work& work, std::size_t block = light_block) {
    if (count <= block) return work(std::size_t{0}, count);
    for_each_task(divide_up(count, block),
                  [&](std::size_t index) { work(index * block, std::min(count, (index + 1) * block)); });
}

/// Folds what `of_block(begin, end)` gives for each block, in order, with `combine(total, next)`.
template <class OfBlock, class Combine>
auto reduce_blocks(std::size_t count, const OfBlock& of_block, const Combine& combine) {
    if (count <= light_block) return of_block(std::size_t{0}, count);
    std::vector<std::optional<decltype(of_block(count, count))>> parts(divide_up(count, light_block));
    in_blocks(count,
              [&](std::size_t begin, std::size_t end) { parts[begin / light_block] = of_block(begin, end); });
    auto total = parts.front().value();
    for (std::size_t part = 1; part < parts.size(); ++part) total = combine(total, parts[part].value());
    return total;
}

/// The least index below `count` for which `matches(index)`, or else `count`.
template <class Matches>
std::size_t find_in_blocks(std::size_t count, const Matches& matches) {
    const auto find = [&](std::size_t begin, std::size_t end) {
        while (begin < end && !matches(begin)) ++begin;
        return begin < end ? begin : count;
    };
    return reduce_blocks(count, find, std::ranges::min);
}

/// A stable counting sort. `classify(first, cells)` writes the cell of each item from `first` on, and then
/// `put(index, position)` is told where each belongs. Gives where each cell starts, and lastly `count`.
template <class Classify, class Put>
std::vector<std::size_t> sort_by_cell(std::size_t count, std::size_t cell_count, const Classify& classify,
                                      const Put& put) {
    const std::size_t block = std::max(light_block, divide_up(count, 64));
    const UnfilledArray<std::uint16_t> cells(count);
    std::vector<std::vector<std::size_t>> next(count / block + 1, std::vector<std::size_t>(cell_count));
    const auto count_cells = [&](std::size_t begin, std::size_t end) {
        const std::span own = cells.all().subspan(begin, end - begin);
        classify(begin, own);
        for (std::size_t* counts = next[begin / block].data(); const std::size_t cell : own) ++counts[cell];
    };
    in_blocks(count, count_cells, block);

    std::vector<std::size_t> starts(cell_count + 1, count);
    for (std::size_t cell = 0, total = 0; cell < cell_count; ++cell) {
        starts[cell] = total;
        for (std::vector<std::size_t>& counts : next) total += std::exchange(counts[cell], total);
    }
    const auto put_block = [&](std::size_t index, std::size_t end) {
        for (std::size_t* positions = next[index / block].data(); index < end; ++index)
            put(index, positions[cells.all()[index]]++);
    };
    in_blocks(count, put_block, block);
    return starts;
}

}  // namespace clarion::detail::shepard
