#include "io/image/vips/deflate_runs.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <queue>
#include <utility>
#include <vector>

namespace clarion::io {

namespace {

constexpr std::size_t symbol_count = 286;  // The bytes, the end of a block, and the lengths of matches.
constexpr std::size_t end_of_block = 256;
constexpr unsigned longest_code = 15;
constexpr std::size_t longest_run = 258;

using SymbolCounts = std::array<std::uint32_t, symbol_count>;

/// Lowest first, as they go into the stream.
struct Bits {
    std::uint32_t value = 0;
    std::uint32_t count = 0;
};

/// A Huffman code goes in from its highest bit.
Bits reversed(std::uint32_t code, std::uint32_t count) {
    Bits bits{0, count};
    for (std::uint32_t bit = 0; bit < count; ++bit) bits.value = bits.value << 1U | (code >> bit & 1U);
    return bits;
}

/// Writes up to 8 bytes past the end of its bits.
struct BitWriter {
    char* next;
    std::uint64_t pending = 0;
    std::uint32_t count = 0;

    /// There is room for 56 bits between flushes.
    void add(Bits bits) {
        pending |= std::uint64_t{bits.value} << count;
        count += bits.count;
    }

    void flush() {
        for (unsigned byte = 0; byte < sizeof pending; ++byte)
            next[byte] = static_cast<char>(pending >> 8 * byte);
        next += count / 8;
        pending >>= count / 8 * 8;
        count %= 8;
    }

    void put(Bits bits) {
        add(bits);
        flush();
    }
};

/// Huffman's, for at least two symbols. Where one is too long, the counts are made more alike.
SymbolCounts code_lengths(SymbolCounts counts) {
    while (true) {
        using Node = std::pair<std::uint32_t, std::size_t>;
        std::priority_queue<Node, std::vector<Node>, std::greater<>> lightest;
        for (std::size_t symbol = 0; symbol < symbol_count; ++symbol)
            if (counts[symbol] != 0) lightest.emplace(counts[symbol], symbol);
        std::array<std::size_t, 2 * symbol_count> parents{};
        for (std::size_t node = symbol_count; lightest.size() > 1; ++node) {
            std::uint32_t weight = 0;
            for (int child = 0; child < 2; ++child, lightest.pop()) {
                weight += lightest.top().first;
                parents[lightest.top().second] = node;
            }
            lightest.emplace(weight, node);
        }
        SymbolCounts lengths{};
        for (std::size_t symbol = 0; symbol < symbol_count; ++symbol)
            for (std::size_t node = parents[symbol]; node != 0; node = parents[node]) ++lengths[symbol];
        if (std::ranges::max(lengths) <= longest_code) return lengths;
        for (std::uint32_t& count : counts) count = (count + 3) / 4;
    }
}

std::array<Bits, symbol_count> canonical_codes(const SymbolCounts& lengths) {
    std::array<Bits, symbol_count> codes{};
    std::uint32_t code = 0;
    for (std::uint32_t length = 1; length <= longest_code; ++length, code *= 2) {
        for (std::size_t symbol = 0; symbol < symbol_count; ++symbol)
            if (lengths[symbol] == length) codes[symbol] = reversed(code++, length);
    }
    return codes;
}

void put_block_header(BitWriter& writer, const SymbolCounts& lengths) {
    writer.put({0b100, 3});  // Not final, and with codes of its own:
    writer.put({symbol_count - 257, 5});
    writer.put({2 - 1, 5});  // two for distances, of which the first stands for 1,
    writer.put(
        {19 - 4, 4});  // and 19 for their lengths. The three that repeat go unused, and the rest have 4 bits.
    for (unsigned symbol = 0; symbol < 19; ++symbol) writer.put({symbol < 3 ? 0U : 4U, 3});
    for (const std::uint32_t length : lengths) writer.put(reversed(length, 4));
    for (int distance = 0; distance < 2; ++distance) writer.put(reversed(1, 4));
}

/// So many bytes that repeat the one before them.
struct Run {
    std::size_t start;
    std::size_t length;
    std::size_t symbol;
    Bits extra;
};

Run run_of(std::size_t start, std::size_t length) {
    if (length == longest_run) return {start, length, symbol_count - 1, {}};
    const auto excess = static_cast<std::uint32_t>(length - 3);
    const auto bits = static_cast<std::uint32_t>(std::bit_width(excess / 8));
    return {start,
            length,
            end_of_block + 1 + std::size_t{4} * bits + (excess >> bits),
            {excess % (1U << bits), bits}};
}

/// Those of 8 bytes or more. Shorter ones save next to nothing.
std::vector<Run> find_runs(std::span<const std::uint8_t> bytes) {
    constexpr std::size_t least = 8;
    std::vector<Run> runs;
    for (std::size_t at = 1; at + least <= bytes.size(); ++at) {
        if (std::memcmp(&bytes[at], &bytes[at - 1], least) != 0) continue;
        const std::size_t most = std::min(longest_run, bytes.size() - at);
        std::size_t length = least;
        while (length < most && bytes[at + length] == bytes[at]) ++length;
        runs.push_back(run_of(at, length));
        at += length - 1;
    }
    return runs;
}

/// Calls `literals` for the bytes before each run, and for the last ones.
void walk(std::span<const std::uint8_t> bytes, const std::vector<Run>& runs, auto literals, auto repeats) {
    std::size_t done = 0;
    for (const Run& run : runs) {
        literals(bytes.subspan(done, run.start - done));
        repeats(run);
        done = run.start + run.length;
    }
    literals(bytes.subspan(done));
}

BitWriter put_block(BitWriter writer, std::span<const std::uint8_t> bytes) {
    const std::vector<Run> runs = find_runs(bytes);
    // In one table, each count of a common byte would wait for the last.
    std::array<SymbolCounts, 4> tables{};
    const auto count = [&](std::span<const std::uint8_t> literals) {
        for (std::size_t i = 0; i < literals.size(); ++i) ++tables[i % tables.size()][literals[i]];
    };
    walk(bytes, runs, count, [&](const Run& run) { ++tables[0][run.symbol]; });
    SymbolCounts counts{};
    counts[end_of_block] = 1;
    for (const SymbolCounts& table : tables)
        std::ranges::transform(table, counts, counts.begin(), std::plus{});

    const SymbolCounts lengths = code_lengths(counts);
    const auto codes = canonical_codes(lengths);
    put_block_header(writer, lengths);
    const auto put_literals = [&](std::span<const std::uint8_t> literals) {
        BitWriter own = writer;  // Its stores cannot change this one, which so stays in registers.
        for (; literals.size() >= 3; literals = literals.subspan(3)) {
            for (const std::uint8_t byte : literals.first<3>()) own.add(codes[byte]);
            own.flush();
        }
        for (const std::uint8_t byte : literals) own.put(codes[byte]);
        writer = own;
    };
    walk(bytes, runs, put_literals, [&](const Run& run) {
        writer.add(codes[run.symbol]);
        writer.add(run.extra);
        writer.put({0, 1});
    });
    writer.put(codes[end_of_block]);
    return writer;
}

}  // namespace

std::string deflate_runs(std::span<const std::uint8_t> bytes) {
    constexpr std::size_t block_bytes = std::size_t{1} << 17U;
    constexpr std::size_t header_bytes = 256;
    std::vector<char> room(2 * block_bytes + header_bytes);  // No code has more than 16 bits.
    std::string blocks;
    BitWriter writer{room.data()};
    const auto take = [&] { blocks.append(room.data(), std::exchange(writer.next, room.data())); };
    for (std::size_t at = 0; at < bytes.size(); at += block_bytes) {
        writer = put_block(writer, bytes.subspan(at, std::min(block_bytes, bytes.size() - at)));
        take();
    }
    // An empty stored block, whose length starts on a whole byte.
    writer.put({0, 3});
    writer.put({0, (8 - writer.count) % 8});
    writer.put({0xffff0000, 32});
    take();
    return blocks;
}

}  // namespace clarion::io
