#include "checks/bounds/proof/state.hpp"

#include <algorithm>

namespace clarion::checks::bounds {

namespace {

bool is_one_place(const Value& pointer) {
    return pointer.range.is_single() && pointer.range.lies_in(0, INT32_MAX);
}

}  // namespace

Value join(const Value& one, const Value& other) {
    if (one.object != other.object) return {Interval::poison()};
    return {join(one.range, other.range), one.object};
}

State State::at_start() {
    State state;
    state.is_reached_ = true;
    return state;
}

const State::Cell* State::find(const Cell& like) const {
    const auto found = std::ranges::lower_bound(cells_, like.place(), {}, &Cell::place);
    return found != cells_.end() && found->place() == like.place() && found->type == like.type ? &*found
                                                                                               : nullptr;
}

void State::put(const Cell& cell) {
    cells_.insert(std::ranges::lower_bound(cells_, cell.place(), {}, &Cell::place), cell);
}

void State::forget(const Value& pointer, std::int64_t size) {
    const Interval& at = pointer.range;
    const auto own = std::ranges::equal_range(cells_, pointer.object, {}, &Cell::object);
    const auto gone = std::ranges::remove_if(own, [&](const Cell& cell) {
        return at.is_poison || (cell.end() > at.low && cell.offset < at.high + size);
    });
    cells_.erase(gone.begin(), gone.end());
}

Value State::load(const Value& pointer, Type type) const {
    const Cell* cell = is_one_place(pointer)
                           ? find({pointer.object, static_cast<std::int64_t>(pointer.range.low), type})
                           : nullptr;
    return cell != nullptr ? cell->value : Value::unknown();
}

void State::store(const Value& pointer, std::int64_t size, Type type, const Value& value) {
    forget(pointer, size);
    if (is_reached_ && is_one_place(pointer) && type.bits != 0 && value != Value::unknown())
        put({pointer.object, static_cast<std::int64_t>(pointer.range.low), type, value});
}

void State::copy(const Value& to, const Value& from, std::int64_t size) {
    std::vector<Cell> copies;
    if (is_one_place(to) && is_one_place(from)) {
        for (const Cell& cell : std::ranges::equal_range(cells_, from.object, {}, &Cell::object)) {
            const auto offset = static_cast<std::int64_t>(cell.offset - from.range.low + to.range.low);
            if (cell.offset >= from.range.low && cell.end() <= from.range.low + size)
                copies.push_back({to.object, offset, cell.type, cell.value});
        }
    }
    forget(to, size);
    for (const Cell& cell : copies) put(cell);
}

void State::join(const State& other, bool widens) {
    if (!other.is_reached_) return;
    if (!is_reached_) {
        *this = other;
        return;
    }
    for (Cell& cell : cells_) {
        const Cell* counterpart = other.find(cell);
        const Value added = counterpart != nullptr ? counterpart->value : Value::unknown();
        if (added == cell.value) continue;
        Value both = bounds::join(cell.value, added);
        if (widens && both != cell.value)
            both.range =
                cell.type.is_pointer ? Interval::poison() : widen(cell.value.range, both.range, cell.type);
        cell.value = both;
    }
    std::erase_if(cells_, [](const Cell& cell) { return cell.value == Value::unknown(); });
}

double State::spread_since(const State& earlier) const {
    constexpr Wide bounded = 1 << 30;
    Wide most = 0;
    for (const Cell& cell : cells_) {
        const Cell* before = earlier.find(cell);
        const Interval& range = cell.value.range;
        if (before != nullptr && *before != cell && range.stride != 0 && range.lies_in(-bounded, bounded))
            most = std::max(most, (range.high - range.low) / range.stride + 1);
    }
    return static_cast<double>(most);
}

}  // namespace clarion::checks::bounds
