#pragma once

#include <optional>

#include "checks/bounds/proof/slice.hpp"

namespace clarion::checks::bounds {

__extension__ using Wide = __int128;

/// The integers `low`, `low + stride` and so on up to `high`. The stride of a single one is 0.
struct Interval {
    Wide low = 0;
    Wide high = 0;
    Wide stride = 0;
    /// It may come from a signed overflow or a division by zero, as may all that is not followed. Then
    /// nothing holds of it, nor of what is computed from it.
    bool is_poison = false;

    static Interval of(Wide number) { return {number, number}; }
    static Interval between(Wide low, Wide high) { return {low, high, low != high ? 1 : 0}; }
    static Interval all_of(Type type);
    static Interval poison() { return {.is_poison = true}; }

    [[nodiscard]] bool is_single() const { return !is_poison && low == high; }
    [[nodiscard]] bool lies_in(Wide least, Wide most) const {
        return !is_poison && low >= least && high <= most;
    }
    [[nodiscard]] bool fits(Type type) const;
    [[nodiscard]] bool is_multiple_of(Wide factor) const;

    /// Those from `least` to `most`, if there are any. Poison stays as it is.
    [[nodiscard]] std::optional<Interval> clipped(Wide least, Wide most) const;

    bool operator==(const Interval&) const = default;
};

Interval join(const Interval& one, const Interval& other);

/// Holds both, and takes each end that has moved as far as the type allows, so that a loop's search ends.
Interval widen(const Interval& before, const Interval& after, Type type);

/// As a cast does.
Interval convert(const Interval& value, Type type);

/// Without overflow: a result that no 64 bits come near is poison.
Interval exact_sum(const Interval& left, const Interval& right);
Interval exact_product(const Interval& left, const Interval& right);

/// For the operations from Op::add to Op::max, as OpenCL C does them in that type.
Interval compute(Op op, const Interval& left, const Interval& right, Type type);

}  // namespace clarion::checks::bounds
