#include "checks/bounds/proof/interval.hpp"

#include <algorithm>
#include <utility>

namespace clarion::checks::bounds {

namespace {

/// Sums of a few such numbers still fit in a Wide.
constexpr Wide vast = Wide{1} << 100;

Wide magnitude(Wide number) {
    return number < 0 ? -number : number;
}

Wide common_divisor(Wide one, Wide other) {
    if (one == 1 || other == 1) return 1;
    while (other != 0) one = std::exchange(other, one % other);
    return magnitude(one);
}

Wide modulo(Wide number, Wide divisor) {
    const Wide rest = divisor == 1 ? 0 : number % divisor;
    return rest < 0 ? rest + divisor : rest;
}

/// Those from `least` to `most` that are a multiple of `stride` away from `member`. There may be none.
Interval congruent(Wide least, Wide most, Wide member, Wide stride) {
    const Wide low = least + modulo(member - least, stride);
    const Wide high = most - modulo(most - member, stride);
    return {low, high, low != high ? stride : 0};
}

Interval negated(const Interval& value) {
    return {-value.high, -value.low, value.stride};
}

/// `round` is monotonic in each operand, so the extremes are at the corners.
template <class Round>
Interval quotient(const Interval& left, const Interval& right, Round round) {
    const auto [low, high] = std::minmax({round(left.low, right.low), round(left.low, right.high),
                                          round(left.high, right.low), round(left.high, right.high)});
    return Interval::between(low, high);
}

Interval divide(const Interval& left, const Interval& right) {
    if (right.low <= 0 && right.high >= 0) return Interval::poison();
    Interval result = quotient(left, right, [](Wide one, Wide other) { return one / other; });
    if (right.is_single() && left.is_multiple_of(right.low))
        result.stride = magnitude(left.stride / right.low);
    return result;
}

Interval remainder(const Interval& left, const Interval& right) {
    if (right.low <= 0) return Interval::poison();
    const Interval times = divide(left, right);
    if (times.is_single() && right.is_single()) return exact_sum(left, Interval::of(-times.low * right.low));
    return congruent(std::max(std::min<Wide>(left.low, 0), 1 - right.high),
                     std::min(std::max<Wide>(left.high, 0), right.high - 1), left.low,
                     right.is_single() ? common_divisor(left.stride, right.low) : 1);
}

/// The least number that is all ones and no smaller.
Wide ones_over(Wide number) {
    Wide ones = 0;
    while (ones < number) ones = 2 * ones + 1;
    return ones;
}

Interval bit_and(const Interval& left, const Interval& right, Type type) {
    if (left.is_single() && right.is_single()) return Interval::of(left.low & right.low);
    if (left.is_single()) return bit_and(right, left, type);
    const Wide step = right.is_single() && right.low != 0 ? right.low & -right.low : 1;
    // `x & ~15` rounds down.
    if (right.is_single() && right.low + step == (type.is_signed ? 0 : Wide{1} << type.bits))
        return congruent(left.low & -step, left.high & -step, 0, step);
    if (left.low < 0 && right.low < 0) return Interval::all_of(type);
    return congruent(0, std::min(left.low < 0 ? vast : left.high, right.low < 0 ? vast : right.high), 0,
                     step);
}

Interval bit_or(const Interval& left, const Interval& right, bool is_exclusive, Type type) {
    if (left.is_single() && right.is_single())
        return Interval::of(is_exclusive ? left.low ^ right.low : left.low | right.low);
    if (left.low < 0 || right.low < 0) return Interval::all_of(type);
    return Interval::between(is_exclusive ? 0 : std::max(left.low, right.low),
                             std::min(left.high + right.high, ones_over(std::max(left.high, right.high))));
}

Interval shift(const Interval& value, const Interval& count, bool to_left, Type type) {
    if (!count.lies_in(0, type.bits - 1)) return Interval::all_of(type);  // OpenCL C masks the count.
    if (!to_left) return quotient(value, count, [](Wide one, Wide bits) { return one >> bits; });
    const Wide least = Wide{1} << count.low;
    return exact_product(value, congruent(least, Wide{1} << count.high, 0, least));
}

Interval extreme(const Interval& left, const Interval& right, bool is_least) {
    const auto pick = [&](Wide one, Wide other) { return is_least == (one < other) ? one : other; };
    return congruent(pick(left.low, right.low), pick(left.high, right.high), left.low,
                     std::max<Wide>(join(left, right).stride, 1));
}

Interval unwrapped(Op op, const Interval& left, const Interval& right, Type type) {
    switch (op) {
        case Op::add: return exact_sum(left, right);
        case Op::subtract: return exact_sum(left, negated(right));
        case Op::multiply: return exact_product(left, right);
        case Op::divide: return divide(left, right);
        case Op::remainder: return remainder(left, right);
        case Op::shift_left:
        case Op::shift_right: return shift(left, right, op == Op::shift_left, type);
        case Op::bit_and: return bit_and(left, right, type);
        case Op::bit_or:
        case Op::bit_xor: return bit_or(left, right, op == Op::bit_xor, type);
        default: return extreme(left, right, op == Op::min);
    }
}

}  // namespace

Interval Interval::all_of(Type type) {
    const Wide count = Wide{1} << type.bits;
    return type.is_signed ? between(-count / 2, count / 2 - 1) : between(0, count - 1);
}

bool Interval::fits(Type type) const {
    const Interval all = all_of(type);
    return lies_in(all.low, all.high);
}

bool Interval::is_multiple_of(Wide factor) const {
    return !is_poison && low % factor == 0 && stride % factor == 0;
}

std::optional<Interval> Interval::clipped(Wide least, Wide most) const {
    if (is_poison) return *this;
    const Interval rest =
        congruent(std::max(least, low), std::min(most, high), low, std::max<Wide>(stride, 1));
    return rest.low <= rest.high ? std::optional(rest) : std::nullopt;
}

Interval join(const Interval& one, const Interval& other) {
    if (one.is_poison || other.is_poison) return Interval::poison();
    if (one == other) return one;
    return {std::min(one.low, other.low), std::max(one.high, other.high),
            common_divisor(common_divisor(one.stride, other.stride), one.low - other.low)};
}

Interval widen(const Interval& before, const Interval& after, Type type) {
    const Interval both = join(before, after);
    if (both.is_poison || both == before) return both;
    const Interval all = Interval::all_of(type);
    return congruent(both.low < before.low ? all.low : both.low,
                     both.high > before.high ? all.high : both.high, both.low,
                     both.stride == before.stride ? both.stride : 1);
}

Interval convert(const Interval& value, Type type) {
    if (value.is_poison || value.fits(type)) return value;
    const Interval all = Interval::all_of(type);
    const Wide count = all.high - all.low + 1;
    const Interval moved =
        exact_sum(value, Interval::of(all.low + modulo(value.low - all.low, count) - value.low));
    return moved.fits(type) ? moved
                            : congruent(all.low, all.high, value.low, common_divisor(value.stride, count));
}

Interval exact_sum(const Interval& left, const Interval& right) {
    const Interval sum{left.low + right.low, left.high + right.high,
                       common_divisor(left.stride, right.stride), left.is_poison || right.is_poison};
    return sum.lies_in(-vast, vast) ? sum : Interval::poison();
}

Interval exact_product(const Interval& left, const Interval& right) {
    const auto largest = [](const Interval& value) { return std::max(-value.low, value.high); };
    Wide most = 0;
    if (left.is_poison || right.is_poison || __builtin_mul_overflow(largest(left), largest(right), &most) ||
        most > vast)
        return Interval::poison();
    const auto [low, high] = std::minmax(
        {left.low * right.low, left.low * right.high, left.high * right.low, left.high * right.high});
    return {low, high,
            common_divisor(common_divisor(left.low * right.stride, right.low * left.stride),
                           left.stride * right.stride)};
}

Interval compute(Op op, const Interval& left, const Interval& right, Type type) {
    if (left.is_poison || right.is_poison) return Interval::poison();
    const Interval result = unwrapped(op, left, right, type);
    return type.is_signed && !result.fits(type) ? Interval::poison() : convert(result, type);
}

}  // namespace clarion::checks::bounds
