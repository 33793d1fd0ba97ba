#pragma once

// Made-up times for the search to be tried on, each with a difficulty that real kernels have.

#include <cmath>
#include <numeric>
#include <random>

#include "replay/search/search.hpp"

namespace clarion::test {

/// The index of each of five macros' values.
using Point = std::array<int, 5>;
inline constexpr Point landscape_extent{4, 5, 5, 4, 3};

/// The time, or infinity for a failure.
using Landscape = std::function<double(const Point&)>;

/// Unlike the standard's distributions, the same with every library.
inline double uniform(std::mt19937& random, double least, double most) {
    return least + (most - least) * static_cast<double>(random()) / 0x1p32;
}

inline Point random_point(std::mt19937& random) {
    Point point = landscape_extent;
    for (int& index : point) index = static_cast<int>(random() % index);
    return point;
}

/// A narrow valley at a slant, so that no macro can be tuned alone.
inline Landscape valley(std::mt19937& random) {
    std::array<std::array<double, 5>, 5> rows{};
    for (auto& row : rows) std::ranges::generate(row, [&] { return uniform(random, -0.45, 0.45); });
    return [rows, bottom = random_point(random)](Point point) {
        std::ranges::transform(point, bottom, point.begin(), std::minus());
        double time = 1;
        for (const auto& row : rows)
            time += std::pow(std::inner_product(row.begin(), row.end(), point.begin(), 0.0), 2);
        return time;
    };
}

/// The order of a macro's values means nothing, and pairs of macros interact.
inline Landscape jumble(std::mt19937& random) {
    std::array<std::array<double, 25>, 5> alone{};
    std::array<std::array<double, 25>, 5> paired{};
    for (auto& row : alone) std::ranges::generate(row, [&] { return uniform(random, -0.5, 0.5); });
    for (auto& row : paired) std::ranges::generate(row, [&] { return uniform(random, -0.2, 0.2); });
    return [alone, paired](const Point& point) {
        double sum = 0;
        for (std::size_t i = 0; i < 5; ++i)
            sum += alone[i][point[i]] + paired[i][5 * point[i] + point[(i + 1) % 5]];
        return std::exp(sum);
    };
}

/// More is better, until registers spill or the launch fails.
inline Landscape cliffs(std::mt19937& random) {
    std::array<double, 5> gains{};
    std::ranges::generate(gains, [&] { return uniform(random, 0.05, 0.3); });
    return [gains](const Point& point) {
        if (std::reduce(point.begin(), point.end()) > 10) return HUGE_VAL;
        return (point[0] + point[3] > 4 ? 3 : 1) *
               std::exp(-std::inner_product(gains.begin(), gains.end(), point.begin(), 0.0));
    };
}

/// A wide basin, and a narrow one that is deeper.
inline Landscape decoy(std::mt19937& random) {
    const Point narrow = random_point(random);
    return [narrow, wide = random_point(random)](const Point& point) {
        const auto distance = [&](const Point& centre) {
            return std::inner_product(point.begin(), point.end(), centre.begin(), 0, std::plus(),
                                      [](int a, int b) { return (a - b) * (a - b); });
        };
        return std::min(1 + 0.25 * distance(narrow), 1.2 + 0.05 * distance(wide));
    };
}

/// 1,200 candidates, with a macro for each axis; or 48 variants, whose groups are two of the axes.
struct SimulatedTuning {
    bool has_groups = false;
    replay::Variants variants{values()};

    [[nodiscard]] replay::MacroValues values() const {
        replay::MacroValues all;
        for (std::size_t axis = 0; axis < 5; ++axis) {
            if (has_groups && (axis == 1 || axis == 2)) continue;
            for (int i = 0; i < landscape_extent[axis]; ++i)
                all[std::to_string(axis)].push_back(std::to_string(i));
        }
        return all;
    }

    [[nodiscard]] std::vector<replay::Group> groups() const {
        std::vector<replay::Group> all;
        for (int i = 1; has_groups && i < 25; ++i) all.push_back({4 << (i / 5), 1 << (i % 5), 0});
        return all;
    }

    [[nodiscard]] Point point_of(const replay::Candidate& candidate) const {
        Point point{};
        for (const auto& [axis, index] : variants.macros(candidate.variant))
            point.at(std::stoi(axis)) = std::stoi(index);
        if (candidate.group[0] != 0) {
            point[1] = std::ilogb(static_cast<double>(candidate.group[0])) - 2;
            point[2] = std::ilogb(static_cast<double>(candidate.group[1]));
        }
        return point;
    }

    /// How many trials it takes to try one within 5% of the best, from times that are up to 3% out. It gives
    /// up past `most`.
    [[nodiscard]] std::size_t trials_needed(const Landscape& time_at, std::uint32_t seed,
                                            std::size_t most) const {
        double best = HUGE_VAL;
        for (int i = 0; i < 1200; ++i)
            best = std::min(best, time_at({i / 300, i / 60 % 5, i / 12 % 5, i / 3 % 4, i % 3}));
        std::mt19937 noise(seed);
        std::vector<replay::Trial> trials;
        while (trials.size() < most) {
            const replay::Candidate next = replay::most_promising(
                                               variants, [&](std::size_t) { return groups(); }, trials, seed)
                                               .value();
            const double time = time_at(point_of(next));
            if (time <= 1.05 * best) break;
            using enum replay::Trial::Outcome;
            trials.push_back({next, std::isinf(time) ? unlaunchable : right,
                              Milliseconds(time * uniform(noise, 0.97, 1.03))});
        }
        return trials.size() + 1;
    }
};

}  // namespace clarion::test
