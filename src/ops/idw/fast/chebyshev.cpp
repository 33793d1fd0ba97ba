#include "ops/idw/fast/chebyshev.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace clarion::detail::shepard::fast {
namespace {

using Wide = long double;

/// The place of a sample against an axis from -1 to 1.
struct Pole {
    Wide along;
    Wide across;
};

/// Places at this distance from the axis: beside it, and round its end.
std::vector<Pole> poles_at(double distance) {
    constexpr int turns = 6;
    std::vector<Pole> poles{{0, distance}, {0.5, distance}};
    for (int turn = 0; turn <= turns; ++turn) {
        const double angle = std::numbers::pi / 2 * turn / turns;
        poles.push_back({1 + distance * std::cos(angle), distance * std::sin(angle)});
    }
    return poles;
}

Wide product_without(std::span<const double> nodes, std::size_t left_out, Wide place) {
    Wide product = 1;
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        if (node != left_out) product *= place - nodes[node];
    }
    return product;
}

}  // namespace

Chebyshev::Chebyshev(const Plan& plan, double power, double allowed_error) : floats_(plan.floats) {
    const auto order = static_cast<double>(plan.order);
    for (std::size_t node = 0; node < plan.order; ++node) {
        const double place = -std::cos(std::numbers::pi * (static_cast<double>(node) + 0.5) / order);
        nodes_.push_back(floats_ ? static_cast<float>(place) : place);
    }
    for (std::size_t node = 0; node < plan.order; ++node) {
        factors_.push_back(1 / product_without(nodes_, node, nodes_[node]));
    }
    if (!plan.approximate) return;

    double widest = std::min(1.0, order / power);
    for (int tries = 0; tries < 40 && worst_error(0.8 * widest, power) > allowed_error; ++tries)
        widest *= 0.8;
    steps_per_ratio_ = steps / widest;
    double error = std::numeric_limits<double>::infinity();
    for (std::size_t step = steps; step != 0; --step) {
        if (error > allowed_error / 30)
            error = worst_error(static_cast<double>(step) / steps_per_ratio_, power);
        errors_[step - 1] = error;
    }
    std::size_t too_wide = steps;
    while (too_wide > 1 && errors_[too_wide - 1] > allowed_error) --too_wide;
    least_clearance_ = steps_per_ratio_ / static_cast<double>(too_wide);
}

// The error peaks between the nodes and at the ends. Rounding adds to it in proportion to the largest weight.
double Chebyshev::worst_error(double ratio, double power) const {
    const auto order = static_cast<double>(nodes_.size());
    std::vector<Wide> peaks;
    std::vector<Wide> bases;
    for (std::size_t peak = 0; peak <= nodes_.size(); ++peak) {
        peaks.push_back(std::cos(std::numbers::pi * static_cast<double>(peak) / order));
        for (std::size_t node = 0; node < nodes_.size(); ++node) {
            bases.push_back(factors_[node] * product_without(nodes_, node, peaks.back()));
        }
    }

    Wide worst = 0;
    std::vector<Wide> at_nodes(nodes_.size());
    for (const Pole& pole : poles_at(1 / ratio)) {
        const auto weight = [&](Wide place) {
            // The square of the distance over the least there is, less 1, so that a high power loses no
            // digit.
            const Wide least = std::max<Wide>(pole.along - 1, 0);
            const Wide excess = (pole.along - place - least) * (pole.along - place + least) * ratio * ratio;
            return std::exp(-power / 2 * std::log1p(excess));
        };
        std::ranges::transform(nodes_, at_nodes.begin(), weight);
        auto basis = bases.begin();
        for (const Wide peak : peaks) {
            Wide interpolated = 0;
            for (const Wide at_node : at_nodes) interpolated += *basis++ * at_node;
            worst = std::max(worst, std::abs(interpolated / weight(peak) - 1));
        }
    }
    const double rounding =
        floats_ ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
    return static_cast<double>(worst) +
           rounding * (1 + power / 4) * std::expm1(power * std::log1p(2 * ratio));
}

std::string Chebyshev::kernel_constants() const {
    const auto list = [&](const auto& numbers) {
        std::string text;
        for (const auto number : numbers) {
            text += fmt::format("{:.17e}{},", static_cast<double>(number), floats_ ? "f" : "");
        }
        return text;
    };
    return fmt::format("#define NODES {}\n#define NODE_FACTORS {}\n", list(nodes_), list(factors_));
}

}  // namespace clarion::detail::shepard::fast
