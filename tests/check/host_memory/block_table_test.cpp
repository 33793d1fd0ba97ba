#include "checks/host_memory/heap/block_table.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "checks/host_memory/fingerprint.hpp"

namespace clarion::checks::host_memory {
namespace {

/// The table never touches a block, so any addresses will do.
TEST(BlockTable, AgreesWithAMap) {
    static heap::BlockTable table;
    std::mt19937_64 random(16);
    std::map<std::uintptr_t, std::size_t> blocks;
    std::uintptr_t next = (std::uintptr_t{1} << 40) - 100'000;
    for (int turn = 0; turn < 2000; ++turn) {
        // Sizes gather round the powers of two, where levels change.
        const std::size_t power = std::size_t{4} << random() % (turn % 100 == 0 ? 28 : 22);
        const std::size_t size = power - 4 + random() % (turn % 2 == 0 ? 8 : power);
        table.add({next, size});
        blocks[next] = size;
        next += std::max<std::size_t>((size + 7) / 8, 1) * 8 + random() % 2 * 8;
    }
    for (const auto& [begin, size] : blocks) {
        if (size == 0) continue;
        for (const std::size_t offset : {std::size_t{0}, std::size_t{random() % size}, size - 1}) {
            const heap::Block found = table.find(begin + offset, size - offset + 1);
            ASSERT_EQ(std::pair(found.begin, found.size), std::pair(begin, size)) << offset;
        }
    }
    for (const auto& [begin, size] : blocks) {
        const bool is_marked = size != 0 && random() % 2 == 0;
        if (is_marked) table.mark(begin + size / 2);
        ASSERT_EQ(table.take(begin + 4).block.begin, 0U);
        const heap::BlockTable::Entry entry = table.take(begin);
        ASSERT_EQ(std::tuple(entry.block.begin, entry.block.size, entry.is_marked),
                  std::tuple(begin, size, is_marked));
        ASSERT_LE(table.find(begin, 1).end(), begin);
    }
}

TEST(Fingerprint, CoversRowsButNotTheirPadding) {
    std::vector<char> memory(2 * 1000);
    const intercept::HostSpan span{.begin = reinterpret_cast<std::uintptr_t>(memory.data()),
                                   .region = {300, 3, 2},
                                   .row_pitch = 310,
                                   .slice_pitch = 1000};
    const auto before = fingerprint(span, 1);
    for (std::size_t at = 0; at < memory.size(); ++at) {
        memory[at] = 1;
        ASSERT_EQ(fingerprint(span, 1) != before, at % 1000 < 930 && at % 1000 % 310 < 300) << at;
        memory[at] = 0;
    }
}

TEST(Fingerprint, SamplesEveryPieceInTime) {
    std::vector<char> memory(64 << 10);
    const intercept::HostSpan span{.begin = reinterpret_cast<std::uintptr_t>(memory.data()),
                                   .region = {memory.size(), 1, 1}};
    for (std::size_t at = 0; at < memory.size(); at += 997) {
        int sightings = 0;
        for (std::size_t turn = 1000; turn < 1016; ++turn) {
            const auto before = fingerprint(span, turn);
            ++memory[at];
            sightings += fingerprint(span, turn) != before ? 1 : 0;
        }
        ASSERT_EQ(sightings, 1) << at;
    }
}

}  // namespace
}  // namespace clarion::checks::host_memory
