#pragma once

// The buffer in which a twin's kernel leaves what it found. checks.cl has the same layout and numbers.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace clarion::check::report {

constexpr std::uint32_t max_arguments = 1024;  ///< Variables are numbered from here.
constexpr std::uint32_t null_object = 0xffffff;
constexpr std::uint32_t guessed_bit = 0x1000000;  ///< The pointer's origin was unknown; this is the nearest.

enum Fault : std::uint32_t {
    out_of_bounds,
    misaligned,
    read_only_write,
    uninitialized,
    race,
    same_value_race,
    divergence,
    fault_kinds
};

/// Bits for what a kernel found that it could not check.
constexpr std::uint32_t lacked_slot = 1;
constexpr std::uint32_t lost_order = 2;
constexpr std::uint32_t lacked_bounds = 4;

/// Bits of a kernel's hidden argument `modes`.
constexpr std::uint32_t follows_any_pointer = 1;  ///< There is memory beside its arguments.
constexpr std::uint32_t counts_writes = 2;

struct Offender {
    std::uint32_t tally;
    std::uint32_t object;
    std::uint32_t launch;  ///< Its number among those that share the report.
    std::uint32_t unused;
    std::int64_t offset;  ///< This and the sizes are in bytes.
    std::uint64_t object_size;
    std::uint64_t size;
    std::array<std::uint64_t, 3> item;  ///< A global position; from `uninitialized` on, what these two give.

    /// The group's number, and below it the work-item's within the group.
    [[nodiscard]] std::uint64_t item_number() const { return item[2]; }
    /// The stamp of a race's other access, or the number of a work-item that went another way.
    [[nodiscard]] std::uint64_t other() const { return item[0]; }
};

/// As races.cl leaves them.
struct Stamp {
    std::uint64_t bits = 0;

    [[nodiscard]] std::uint64_t item_number() const { return bits >> 36U; }

    /// Nothing for one past the last that a stamp can hold.
    [[nodiscard]] std::optional<std::size_t> site() const {
        constexpr std::uint64_t last = 0x3fff;
        const std::uint64_t held = bits >> 8U & last;
        return held != last ? std::optional(held - 1) : std::nullopt;
    }
};

struct Tally {
    std::uint32_t count_low;
    std::uint32_t count_high;
    std::uint32_t best_rank;
    std::uint32_t unused;
    Offender first;
};

/// Followed by `fault_kinds` tallies for each site.
struct Head {
    std::uint32_t has_faults;
    std::uint32_t spares_taken;
    std::array<std::uint32_t, 3> group_size;  ///< Only with shadow memory, as is the next.
    std::uint32_t omissions;
    std::array<std::uint32_t, max_arguments> written;  ///< Bytes; it stops a little past INT32_MAX.
    std::array<std::uint32_t, max_arguments>
        written_end;  ///< Past the furthest byte; it stops at UINT32_MAX.
    std::array<Offender, 512> spares;
};

constexpr std::size_t size_for(std::size_t sites) {
    return sizeof(Head) + sites * fault_kinds * sizeof(Tally);
}

}  // namespace clarion::check::report
