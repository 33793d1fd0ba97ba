#include "replay/search/variants.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numeric>

namespace clarion::replay {

namespace {

constexpr std::size_t most_combinations = 10'000'000;

/// Numbers are put in order; words stay as they were listed.
std::vector<double> positions_of(const std::vector<std::string>& values) {
    std::vector<std::size_t> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::vector<std::optional<std::int64_t>> numbers(values.size());
    std::ranges::transform(values, numbers.begin(), c_integer);
    std::ranges::sort(order, {}, [&](std::size_t index) { return std::pair(numbers[index], index); });
    std::vector<double> positions(values.size());
    for (std::size_t rank = 1; rank < order.size(); ++rank)
        positions[order[rank]] = static_cast<double>(rank) / static_cast<double>(order.size() - 1);
    return positions;
}

std::vector<std::int64_t> integers_of(const std::string& macro, const std::vector<std::string>& values) {
    std::vector<std::int64_t> numbers;
    numbers.reserve(values.size());
    for (const std::string& value : values) {
        const std::optional<std::int64_t> number = c_integer(value);
        if (!number)
            throw ArgumentError(
                fmt::format("a constraint needs whole numbers, but {} is '{}'", macro, value));
        numbers.push_back(*number);
    }
    return numbers;
}

}  // namespace

Variants::Variants(const MacroValues& values, const Macros& defined,
                   std::span<const Constraint> constraints) {
    // Each constraint is applied as soon as it can be, so the whole product need never be held.
    std::vector<Constraint> waiting(constraints.begin(), constraints.end());
    const auto apply_up_to = [&](std::string_view last_macro) {
        std::erase_if(waiting, [&](const Constraint& constraint) {
            const auto comes_later = [&](const std::string& name) {
                return name > last_macro && values.contains(name);
            };
            if (std::ranges::any_of(constraint.names(), comes_later)) return false;
            keep_where(constraint, defined);
            return true;
        });
    };
    apply_up_to("");
    for (auto [name, tried] : values) {
        if (const auto start = defined.find(name); start != defined.end()) {
            std::erase(tried, start->second);
            tried.insert(tried.begin(), start->second);
        }
        if (tried.empty()) throw ArgumentError(fmt::format("{} has no value to try", name));
        const std::size_t count = tried.size();
        if (codes_.size() * count > most_combinations ||
            (!axes_.empty() &&
             axes_[0].stride * axes_[0].values.size() > std::numeric_limits<std::uint64_t>::max() / count))
            throw ArgumentError("the combinations are over the limit of 10 million");
        for (Axis& axis : axes_) axis.stride *= count;
        axes_.push_back({name, tried, positions_of(tried)});
        std::vector<std::uint64_t> longer(codes_.size() * count);
        for (std::size_t i = 0; i < longer.size(); ++i) longer[i] = codes_[i / count] * count + i % count;
        codes_ = std::move(longer);
        apply_up_to(name);
    }
}

Variants::Axis Variants::axis_of(const std::string& macro, const Macros& defined) const {
    if (const auto varied = std::ranges::find(axes_, macro, &Axis::name); varied != axes_.end())
        return *varied;
    if (const auto fixed = defined.find(macro); fixed != defined.end()) return {macro, {fixed->second}, {}};
    throw ArgumentError(
        fmt::format("a constraint uses '{}', which is neither varied nor defined by -D", macro));
}

void Variants::keep_where(const Constraint& constraint, const Macros& defined) {
    std::vector<Axis> used;
    std::vector<std::vector<std::int64_t>> numbers;
    for (const std::string& name : constraint.names()) {
        used.push_back(axis_of(name, defined));
        numbers.push_back(integers_of(name, used.back().values));
    }
    std::vector<std::int64_t> operands(used.size());
    std::erase_if(codes_, [&](std::uint64_t code) {
        for (std::size_t i = 0; i < used.size(); ++i) operands[i] = numbers[i][used[i].index_in(code)];
        return !constraint.holds(operands);
    });
    if (codes_.empty()) throw ArgumentError("no combination meets the constraints");
}

Macros Variants::macros(std::size_t variant) const {
    Macros macros;
    for (const Axis& axis : axes_) macros[axis.name] = axis.values[axis.index_in(codes_.at(variant))];
    return macros;
}

std::vector<double> Variants::position(std::size_t variant) const {
    std::vector<double> position(axes_.size());
    std::ranges::transform(axes_, position.begin(), [&](const Axis& axis) {
        return axis.positions[axis.index_in(codes_.at(variant))];
    });
    return position;
}

std::vector<std::size_t> Variants::neighbours(std::size_t variant) const {
    const std::uint64_t own = codes_.at(variant);
    std::vector<std::size_t> found;
    for (const Axis& axis : axes_) {
        for (std::size_t index = 0; index < axis.values.size(); ++index) {
            const std::uint64_t code = own - axis.index_in(own) * axis.stride + index * axis.stride;
            const auto place = std::ranges::lower_bound(codes_, code);
            if (code != own && place != codes_.end() && *place == code)
                found.push_back(place - codes_.begin());
        }
    }
    return found;
}

}  // namespace clarion::replay
