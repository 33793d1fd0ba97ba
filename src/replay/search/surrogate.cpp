#include "replay/search/surrogate.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

namespace clarion::replay {

namespace {

// Along one axis, the logarithm of the covariance falls by a step for any change, since 16 may be good where
// 8 and 32 are not, and by the square of the distance.
constexpr double step_decay = 0.1;
constexpr double square_decay = 1.5;
constexpr double noise_variance = 0.01;

double decay_between(double a, double b) {
    return a == b ? 0 : step_decay + square_decay * (a - b) * (a - b);
}

/// Over the length of the first.
double dot(const std::vector<double>& a, const std::vector<double>& b) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

Surrogate::Surrogate(std::vector<Sample> samples) {
    std::ranges::stable_sort(samples, {},
                             [](const Sample& sample) { return sample.time.value_or(HUGE_VAL); });
    for (Sample& sample : samples) {
        std::vector<double> row = whitened(covariances(sample.position));
        row.push_back(std::sqrt(1 + noise_variance - dot(row, row)));
        factor_.push_back(std::move(row));
        positions_.push_back(std::move(sample.position));
        failures_.push_back(sample.time ? 0 : 1);
    }
    // Only the order of the times counts, or a few very slow candidates would hide all other differences.
    scores_.resize(std::ranges::count(failures_, 0));
    const auto count = static_cast<double>(scores_.size());
    for (std::size_t rank = 0; rank < scores_.size(); ++rank)
        scores_[rank] = 0.5 - (static_cast<double>(rank) + 0.5) / count;
    failures_ = whitened(std::move(failures_));
    if (scores_.size() < 2) return;
    best_score_ = scores_.front();
    scores_ = whitened(std::move(scores_));
    variance_ = dot(scores_, scores_) / count;
}

double Surrogate::promise(const Position& position) const {
    // Failures come last, so the start of the factor is that of a process without them. They thus lower the
    // uncertainty, but not the guess: the best candidate often lies just short of a limit.
    const std::vector<double> weights = whitened(covariances(position));
    const double gain = dot(scores_, weights) - best_score_;
    const double deviation = std::sqrt(variance_ * std::max(1 - dot(weights, weights), 1e-9));
    const double z = gain / deviation / std::numbers::sqrt2;
    const double improvement = gain * std::erfc(-z) / 2 +
                               deviation * std::exp(-z * z) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
    return improvement * std::clamp(1 - dot(failures_, weights), 0.0, 1.0);
}

std::vector<double> Surrogate::whitened(std::vector<double> values) const {
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::vector<double>& row = factor_[i];
        values[i] =
            (values[i] - std::transform_reduce(row.begin(), row.end() - 1, values.begin(), 0.0)) / row.back();
    }
    return values;
}

std::vector<double> Surrogate::covariances(const Position& position) const {
    std::vector<double> values(positions_.size());
    std::ranges::transform(positions_, values.begin(), [&](const Position& other) {
        return std::exp(-std::inner_product(position.begin(), position.end(), other.begin(), 0.0, std::plus(),
                                            decay_between));
    });
    return values;
}

}  // namespace clarion::replay
