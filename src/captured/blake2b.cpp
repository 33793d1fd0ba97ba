#include "captured/blake2b.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace clarion::captured {

namespace {

static_assert(std::endian::native == std::endian::little, "a capture's numbers are little-endian");

using Words = std::array<std::uint64_t, 16>;

constexpr std::size_t digest_bytes = 16;

constexpr std::array<std::uint64_t, 8> initial_state{
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

/// The order in which each round takes the block's words, a hexadecimal digit each.
constexpr std::array<std::uint64_t, 10> schedule{
    0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8, 0x905724afe1bc683d,
    0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a, 0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};

/// Steps 0 to 3 of a round mix the columns of a 4x4 matrix, and 4 to 7 its diagonals.
template <std::size_t Turn>
[[gnu::always_inline]] inline void mix_words(std::uint64_t* v, const std::uint64_t* message) {
    constexpr std::size_t step = Turn % 8;
    constexpr std::size_t slant = step / 4;
    constexpr std::uint64_t pair = schedule[Turn / 8 % 10] >> (56 - 8 * step);
    std::uint64_t& a = v[step % 4];
    std::uint64_t& b = v[4 + (step + slant) % 4];
    std::uint64_t& c = v[8 + (step + 2 * slant) % 4];
    std::uint64_t& d = v[12 + (step + 3 * slant) % 4];
    a += b + message[pair >> 4U & 15U];
    d = std::rotr(d ^ a, 32);
    c += d;
    b = std::rotr(b ^ c, 24);
    a += b + message[pair & 15U];
    d = std::rotr(d ^ a, 16);
    c += d;
    b = std::rotr(b ^ c, 63);
}

}  // namespace

Blake2b::Blake2b() : state_(initial_state) {
    state_[0] ^= 0x01010000 | digest_bytes;
}

void Blake2b::add(std::string_view bytes) {
    while (!bytes.empty()) {
        if (filled_ == block_.size()) compress(false);
        const std::size_t count = bytes.copy(&block_[filled_], block_.size() - filled_);
        filled_ += count;
        bytes.remove_prefix(count);
    }
}

std::string Blake2b::finish() {
    std::fill(block_.begin() + filled_, block_.end(), 0);
    compress(true);
    std::string digits;
    for (std::size_t i = 0; i < digest_bytes; ++i)
        digits += fmt::format("{:02x}", state_[i / 8] >> (i % 8 * 8) & 255U);
    return digits;
}

void Blake2b::compress(bool is_last) {
    const auto message = std::bit_cast<Words>(block_);
    Words v;
    std::ranges::copy(initial_state, std::ranges::copy(state_, v.begin()).out);
    length_ += std::exchange(filled_, 0);
    v[12] ^= length_;
    if (is_last) v[14] = ~v[14];
    [&]<std::size_t... Turn>(std::index_sequence<Turn...>) {
        (mix_words<Turn>(v.data(), message.data()), ...);
    }(std::make_index_sequence<std::size_t{12} * 8>());
    for (std::size_t i = 0; i < state_.size(); ++i) state_[i] ^= v[i] ^ v[i + 8];
}

}  // namespace clarion::captured
