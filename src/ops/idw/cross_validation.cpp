#include <clarion/error.hpp>
#include <clarion/idw_cross_validation.hpp>

#include "ops/idw/arguments.hpp"
#include "ops/idw/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>

namespace clarion {
namespace {

// Powers are counted in hundredths while they are searched.
constexpr int usual_power = 200;
constexpr std::array scanned_powers{50, 71, 100, 141, 200, 283, 400, 566, 800, 1131, 1600};
constexpr std::size_t usual_trials = 18;
constexpr std::size_t max_trials = 32;
static_assert(scanned_powers.front() == 100 * min_chosen_idw_power);
static_assert(scanned_powers.back() == 100 * max_chosen_idw_power);

ColumnErrors summarise(std::span<const double> differences) {
    if (differences.empty()) return {};
    // Scaled to at most 1, squares neither overflow nor vanish.
    double scale = std::numeric_limits<double>::min();
    for (const double difference : differences) scale = std::max(scale, std::abs(difference));
    double squares = 0;
    double sizes = 0;
    double sum = 0;
    for (const double difference : differences) {
        const double scaled = difference / scale;
        squares += scaled * scaled;
        sizes += std::abs(scaled);
        sum += scaled;
    }
    const auto count = static_cast<double>(differences.size());
    return {scale * std::sqrt(squares / count), scale * (sizes / count), scale * (sum / count),
            differences.size()};
}

/// Exactly 0 for a constant column, and for an empty one.
double standard_deviation(const Samples& samples, std::size_t column) {
    std::vector<double> values;
    for (std::size_t index = column; index < samples.values.size(); index += samples.columns) {
        if (!std::isnan(samples.values[index])) values.push_back(samples.values[index]);
    }
    if (values.empty()) return 0;
    const auto subtract = [&](double offset) {
        for (double& value : values) value -= offset;
    };
    subtract(values.front());
    subtract(summarise(values).bias);
    return summarise(values).rmse;
}

class PowerSearch {
public:
    PowerSearch(const DeviceGroup& group, const Samples& samples, const IdwOptions& options,
                const Progress& progress)
        : group_(group), samples_(samples), options_(options), progress_(progress) {
        for (std::size_t column = 0; column < samples.columns; ++column) {
            spreads_.push_back(standard_deviation(samples, column));
        }
    }

    PowerChoice run() {
        const Trial& usual = attempt(usual_power);
        if (std::ranges::all_of(usual.errors, [](const ColumnErrors& column) { return column.count == 0; })) {
            throw ArgumentError(
                "idw_best_power(): no sample can be predicted from those at other places; give values at "
                "more places, a larger radius or a smaller min_points");
        }
        if (options_.neighbors == 1 || usual.score == 0) return choose(usual_power);

        for (const int power : scanned_powers) {
            if (power != usual_power) attempt(power);
        }
        const double noise = detail::shepard::error_bound(options_.precision);
        const auto like_usual = [&](const auto& trial) {
            return std::abs(trial.second.score - usual.score) <= noise;
        };
        if (std::ranges::all_of(trials_, like_usual)) return choose(usual_power);

        for (auto power = next_power(); power && trials_.size() < max_trials; power = next_power()) {
            attempt(*power);
        }
        return choose(best()->first);
    }

private:
    struct Trial {
        double score = 0;
        std::vector<ColumnErrors> errors;
    };
    using Trials = std::map<int, Trial>;

    const Trial& attempt(int power) {
        IdwOptions options = options_;
        options.power = power / 100.0;
        // Power 3 would build a program of its own, while 2.999... shares that of all fractional powers.
        if (power % 100 == 0 && power != usual_power) options.power = std::nextafter(options.power, 0.0);
        const Progress part = [&](double share) {
            progress_(std::min((static_cast<double>(trials_.size()) + share) / usual_trials, 1.0));
        };
        Trial trial{.errors = idw_cross_validate(group_, samples_, options, progress_ ? part : Progress())};
        for (std::size_t column = 0; column < spreads_.size(); ++column) {
            const ColumnErrors& errors = trial.errors[column];
            if (errors.count > 0 && spreads_[column] > 0) {
                trial.score = std::hypot(trial.score, errors.rmse / spreads_[column]);
            }
        }
        return trials_[power] = std::move(trial);
    }

    [[nodiscard]] Trials::const_iterator best() const {
        return std::ranges::min_element(trials_, {}, [](const auto& trial) { return trial.second.score; });
    }

    /// The bottom of the parabola, over the power's logarithm, through the three trials nearest to `power`.
    [[nodiscard]] std::optional<double> parabola_bottom(int power) const {
        std::vector<std::pair<double, double>> points;
        for (const auto& [tried, trial] : trials_)
            points.emplace_back(std::log(1.0 * tried / power), trial.score);
        std::ranges::sort(points, {}, [](const auto& point) { return std::abs(point.first); });
        const auto slope_to = [&](std::size_t other) {
            return (points[other].second - points[0].second) / points[other].first;
        };
        const double curvature = (slope_to(2) - slope_to(1)) / (points[2].first - points[1].first);
        if (curvature <= 0) return std::nullopt;
        return power * std::exp((points[1].first - slope_to(1) / curvature) / 2);
    }

    /// Whether a trial is no worse than its neighbours, and a convex curve through the three could beat the
    /// best.
    [[nodiscard]] bool is_promising_dip(Trials::const_iterator trial) const {
        const auto before = trial == trials_.begin() ? std::next(trial) : std::prev(trial);
        const auto after = std::next(trial) == trials_.end() ? before : std::next(trial);
        const double rise_before = before->second.score - trial->second.score;
        const double rise_after = after->second.score - trial->second.score;
        if (rise_before < 0 || rise_after < 0) return false;
        const double gaps = std::abs(1.0 * (after->first - trial->first) / (trial->first - before->first));
        const double lowest = trial->second.score - std::max(rise_before * gaps, rise_after / gaps);
        return lowest < best()->second.score - detail::shepard::error_bound(options_.precision);
    }

    /// The error may have several dips, and the deepest need not be where the scan did best.
    [[nodiscard]] std::optional<int> next_power() const {
        std::optional<int> power = next_power_near(best());
        for (auto trial = trials_.begin(); !power && trial != trials_.end(); ++trial) {
            if (is_promising_dip(trial)) power = next_power_near(trial);
        }
        return power;
    }

    /// A power between a trial's neighbours, or none when they are close enough.
    [[nodiscard]] std::optional<int> next_power_near(Trials::const_iterator trial) const {
        const int power = trial->first;
        const int below = trial == trials_.begin() ? 0 : power - std::prev(trial)->first;
        const int above = std::next(trial) == trials_.end() ? 0 : std::next(trial)->first - power;
        const int least_step = std::max(1, power / 200);  // High powers differ less from one another.
        const int room = std::max(below, above);
        if (room <= least_step) return std::nullopt;

        const int roomy_side = above > below ? 1 : -1;
        const int close_look = power + roomy_side * least_step;
        if (below == 0 || above == 0) return close_look;
        const auto bottom = parabola_bottom(power);
        if (!bottom || *bottom <= power - below + 0.5 || *bottom >= power + above - 0.5) {
            return power + roomy_side * std::max(least_step, room / 3);
        }
        const auto guess = static_cast<int>(std::lround(*bottom));
        return std::abs(guess - power) < least_step ? close_look : guess;
    }

    [[nodiscard]] PowerChoice choose(int power) const {
        if (progress_) progress_(1);
        return {power / 100.0, trials_.at(power).errors,
                power == scanned_powers.front() || power == scanned_powers.back()};
    }

    const DeviceGroup& group_;
    const Samples& samples_;
    const IdwOptions& options_;
    const Progress& progress_;
    std::vector<double> spreads_;
    Trials trials_;
};

}  // namespace

std::vector<ColumnErrors> idw_cross_validate(const DeviceGroup& group, const Samples& samples,
                                             const IdwOptions& options, const Progress& progress) {
    detail::shepard::checked_call("idw_cross_validate", samples, Targets{}, options);
    const std::vector<double> predicted = idw_leave_one_out(group, samples, options, progress);
    std::vector<ColumnErrors> errors;
    for (std::size_t column = 0; column < samples.columns; ++column) {
        std::vector<double> differences;
        std::size_t observed = 0;
        for (std::size_t index = column; index < predicted.size(); index += samples.columns) {
            if (std::isnan(samples.values[index])) continue;
            ++observed;
            if (!std::isnan(predicted[index]))
                differences.push_back(predicted[index] - samples.values[index]);
        }
        errors.push_back(summarise(differences));
        errors.back().skipped = observed - differences.size();
    }
    return errors;
}

PowerChoice idw_best_power(const DeviceGroup& group, const Samples& samples, const IdwOptions& options,
                           const Progress& progress) {
    IdwOptions others = options;
    others.power = usual_power / 100.0;
    detail::shepard::checked_call("idw_best_power", samples, Targets{}, others);
    if (const std::size_t count = samples.values.size() / samples.columns; count < 3) {
        throw ArgumentError(fmt::format(
            "idw_best_power(): choosing a power takes at least 3 samples, but got {}; set the power yourself",
            count));
    }
    return PowerSearch(group, samples, others, progress).run();
}

}  // namespace clarion
