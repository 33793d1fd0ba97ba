#pragma once

// What the rewriter tells the host of each of a kernel's arguments.

#include <bit>
#include <cstdint>

namespace clarion::checks::order {

using uint = std::uint32_t;

#include "checks/order/footprint_layout.h"

enum class Kind : unsigned {
    read = __CLARION_KIND_READ,
    write = __CLARION_KIND_WRITE,
    atomic_read = __CLARION_KIND_ATOMIC_READ,
    atomic_write = __CLARION_KIND_ATOMIC_WRITE,
};

/// A bit for each Kind.
using Kinds = std::uint8_t;

constexpr Kinds bit_of(Kind kind) {
    return static_cast<Kinds>(1U << static_cast<unsigned>(kind));
}

constexpr Kinds plain_kinds = bit_of(Kind::read) | bit_of(Kind::write);
constexpr Kinds writing_kinds = bit_of(Kind::write) | bit_of(Kind::atomic_write);

/// Two accesses to one byte conflict if one writes, unless both are atomic.
constexpr bool can_conflict(Kinds one, Kinds other) {
    return ((one & writing_kinds) != 0 && (other & plain_kinds) != 0) ||
           ((other & writing_kinds) != 0 && (one & plain_kinds) != 0);
}

struct ArgumentUse {
    Kinds written_out = 0;  ///< The source has such an access through it.
    Kinds possible = 0;     ///< Also by way of pointers that the rewriter lost sight of.
    bool is_restrict = false;
    bool is_trackable = true;  ///< Whatever touches it can leave a mark.
};

/// Under this name a kernel's facts note a site for each argument, with its packed use as the constant.
constexpr const char* noted_uses = "order";

constexpr std::int64_t pack(ArgumentUse use) {
    return std::bit_cast<std::int32_t>(use);
}

constexpr ArgumentUse unpack(std::int64_t packed) {
    return std::bit_cast<ArgumentUse>(static_cast<std::int32_t>(packed));
}

}  // namespace clarion::checks::order
