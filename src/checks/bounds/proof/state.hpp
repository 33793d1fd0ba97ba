#pragma once

#include "checks/bounds/proof/interval.hpp"

namespace clarion::checks::bounds {

/// An integer, or a pointer as an object and an offset into it.
struct Value {
    static constexpr std::int64_t no_object = -1;

    Interval range;
    /// A variable's number, or past those an argument's position.
    std::int64_t object = no_object;

    /// What is not followed may come from an overflow.
    static Value unknown() { return {Interval::poison()}; }

    bool operator==(const Value&) const = default;
};

Value join(const Value& one, const Value& other);

/// What is known of private memory at a place in a kernel, for each work-item that may come there.
class State {
public:
    static State unreached() { return {}; }
    static State at_start();

    [[nodiscard]] bool is_reached() const { return is_reached_; }

    [[nodiscard]] Value load(const Value& pointer, Type type) const;

    /// These take pointers into private variables. Where one may have several offsets, they only forget.
    void store(const Value& pointer, std::int64_t size, Type type, const Value& value);
    void copy(const Value& to, const Value& from, std::int64_t size);

    template <class IsChosen>
    void forget_variables(IsChosen is_chosen) {
        std::erase_if(cells_, [&](const Cell& cell) { return is_chosen(cell.object); });
    }

    /// Admits the other's work-items too.
    void join(const State& other, bool widens = false);

    /// The most values that an integer has here, of those that were different in `earlier` and have bounds.
    /// For the counter of a loop, that is its number of turns. 0 if there is none.
    [[nodiscard]] double spread_since(const State& earlier) const;

    [[nodiscard]] std::size_t size() const { return cells_.size(); }

    bool operator==(const State&) const = default;

private:
    struct Cell {
        std::int64_t object = 0;
        std::int64_t offset = 0;
        Type type;
        Value value;

        [[nodiscard]] std::pair<std::int64_t, std::int64_t> place() const { return {object, offset}; }
        [[nodiscard]] std::int64_t end() const { return offset + type.bits / 8; }
        bool operator==(const Cell&) const = default;
    };

    [[nodiscard]] const Cell* find(const Cell& like) const;
    void put(const Cell& cell);
    void forget(const Value& pointer, std::int64_t size);

    bool is_reached_ = false;
    std::vector<Cell> cells_;  ///< By their places, and apart. Other bytes are unknown.
};

}  // namespace clarion::checks::bounds
