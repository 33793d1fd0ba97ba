#include <algorithm>
#include <utility>

#include "checks/bounds/proof/interpreter.hpp"

namespace clarion::checks::bounds {

namespace {

constexpr int most_unrolled_turns = 64;

// For estimates alone.
constexpr double usual_turns = 16;
constexpr double most_counted_turns = 1 << 16;

constexpr Wide beyond_all = Wide{1} << 65;

}  // namespace

State Interpreter::snapshot() {
    proof_.steps += state_.size() / 2;
    return state_;
}

void Interpreter::assume(const Node& node, Wide least, Wide most) {
    const Interval own = run(node).range;
    const std::optional<Interval> rest = own.clipped(least, most);
    if (!rest) state_ = State::unreached();
    if (!rest || *rest == own) return;

    if (node.op == Op::load) {
        const Value pointer = run(node.operands[0]);
        if (is_private(pointer) && pointer.range.is_single())
            state_.store(pointer, node.type.bits / 8, node.type, {*rest});
    } else if (node.op == Op::convert) {
        // In `(uint)i < n`, a negative number becomes one above any that passes.
        const Node& source = node.operands[0];
        const bool keeps_order =
            source.type.bits <= node.type.bits && rest->low >= 0 && rest->fits(source.type);
        if (keeps_order || run(source).range.fits(node.type)) assume(source, rest->low, rest->high);
    } else if (node.op == Op::add || node.op == Op::subtract) {
        const Interval added =
            exact_product(run(node.operands[1]).range, Interval::of(node.op == Op::add ? 1 : -1));
        const Interval left = run(node.operands[0]).range;
        if (!exact_sum(left, added).fits(node.type)) return;
        assume(node.operands[0], rest->low - added.high, rest->high - added.low);
        if (node.op == Op::add) assume(node.operands[1], rest->low - left.high, rest->high - left.low);
    }
}

void Interpreter::assume_unequal(const Node& node, const Interval& own, const Interval& other) {
    if (other.is_single() && own.low == other.low) assume(node, own.low + 1, own.high);
    if (other.is_single() && own.high == other.low) assume(node, own.low, own.high - 1);
}

State Interpreter::split_comparison(const Node& comparison) {
    const Node& first = comparison.operands[0];
    const Node& second = comparison.operands[1];
    const std::size_t stores = stores_;
    const Interval left = run(first).range;
    const Interval right = run(second).range;
    State others = snapshot();
    // After `i++ < n` or a call, the operands cannot be run again.
    if (left.is_poison || right.is_poison || stores != stores_) return others;

    const bool is_less = comparison.op == Op::less;
    if (is_less) {
        assume(first, right.low, beyond_all);
        assume(second, -beyond_all, left.high);
    } else {
        assume_unequal(first, left, right);
        assume_unequal(second, right, left);
    }
    std::swap(state_, others);
    assume(first, is_less ? -beyond_all : right.low, is_less ? right.high - 1 : right.high);
    assume(second, is_less ? left.low + 1 : left.low, is_less ? beyond_all : left.high);
    return others;
}

/// `a && b` is choose(a, b, 0).
State Interpreter::split_choice(const Node& choice) {
    State second = split(choice.operands[0]);
    State others = split(choice.operands[1]);
    std::swap(state_, second);
    others.join(split(choice.operands[2]));
    state_.join(second);
    return others;
}

State Interpreter::split(const Node& condition) {
    if (!state_.is_reached()) return {};
    switch (condition.op) {
        case Op::less:
        case Op::equal: return split_comparison(condition);
        case Op::choose: return split_choice(condition);
        case Op::negation: {
            State others = split(condition.operands[0]);
            return std::exchange(state_, std::move(others));
        }
        case Op::agreed: {
            State others = split(condition.operands[0]);
            if (state_.is_reached() && others.is_reached()) throw GivenUp{};
            return others;
        }
        case Op::constant: return condition.a != 0 ? State{} : std::exchange(state_, {});
        default: run(condition); return snapshot();
    }
}

Value Interpreter::truth_of(const Node& condition) {
    const State others = split(condition);
    const bool may_hold = state_.is_reached();
    state_.join(others);
    return {Interval::between(may_hold && !others.is_reached() ? 1 : 0, may_hold ? 1 : 0)};
}

Value Interpreter::choose(const Node& node) {
    State other = split(node.operands[0]);
    const Value first = run(node.operands[1]);
    std::swap(state_, other);
    const Value second = run(node.operands[2]);
    const Value value = !other.is_reached() ? second : !state_.is_reached() ? first : join(first, second);
    state_.join(other);
    return value;
}

void Interpreter::call(const Node& function) {
    State outer = std::exchange(returned_, {});
    run(function);
    state_.join(std::exchange(returned_, std::move(outer)));
}

void Interpreter::enter_cases(const Node& node) {
    const State entry = std::exchange(state_, {});
    State outer = std::exchange(broken_, entry);
    for (const Node& statement : node.operands) {
        if (statement.op == Op::label) state_.join(entry);
        run(statement);
    }
    state_.join(std::exchange(broken_, std::move(outer)));
}

/// Gives the work-items that began the turn, and adds those that did not to `ended`.
State Interpreter::take_turn(const Node& loop, State& ended) {
    ended.join(split(loop.operands[0]));
    State began = snapshot();
    State outer = std::exchange(continued_, {});
    run(loop.operands[1]);
    state_.join(std::exchange(continued_, std::move(outer)));
    run(loop.operands[2]);
    return began;
}

void Interpreter::repeat(const Node& loop) {
    const std::size_t doubts = doubts_;
    const bool unrolls = loop.a != 0;
    proof_.meets_marked_loop |= unrolls;
    State outer = std::exchange(broken_, {});
    State ended;
    const auto turn = [&] {
        State began = take_turn(loop, ended);
        // A loop that keeps making faults is ended while its condition still holds.
        if (doubts_ != doubts) broken_.join(began);
        return began;
    };

    // Turn by turn, for as long as all work-items go on.
    for (int left = unrolls ? most_unrolled_turns : 0; left > 0 && state_.is_reached() && !ended.is_reached();
         --left)
        turn();

    // Then all other turns at once, from a state that grows until it holds the start of each.
    const State entry = snapshot();
    const std::size_t earlier_visits = visits_.size();
    double turns = 0;
    for (int round = 0; state_.is_reached(); ++round) {
        const State head = snapshot();
        visits_.resize(earlier_visits);
        turns = turn().spread_since(entry);
        State next = head;
        next.join(state_, /*widens=*/round > 0);
        state_ = next != head ? std::move(next) : State::unreached();
    }
    turns = turns != 0 ? std::min(turns, most_counted_turns) : usual_turns;
    for (Visit& visit : std::span(visits_).subspan(earlier_visits)) {
        visit.runs *= turns;
        if (unrolls) visit.copies *= turns;
    }
    state_ = std::move(ended);
    state_.join(std::exchange(broken_, std::move(outer)));
}

}  // namespace clarion::checks::bounds
