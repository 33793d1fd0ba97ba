#pragma once

#include "ops/idw/job.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <future>
#include <mutex>
#include <span>
#include <variant>
#include <vector>

namespace clarion::detail::shepard {

/// Indices into a batch's targets.
using TargetList = std::vector<std::size_t>;

using ResultSpan = std::variant<std::span<double>, std::span<float>>;

/// The memory of a call's results.
class ResultStore {
public:
    explicit ResultStore(ResultSpan callers) : values_(callers) {}

    /// A new vector. Zeroing a large one takes as long as preparing the samples, so it goes on meanwhile.
    explicit ResultStore(std::size_t count);

    /// Waits for a new vector.
    [[nodiscard]] ResultSpan values() const;

    /// Memory whose pages may be yet to be faulted in. A large new vector has none.
    [[nodiscard]] std::span<std::byte> untouched(std::size_t first, std::size_t count) const;

    /// The new vector.
    std::vector<double> take() &&;

private:
    ResultSpan values_;
    std::vector<double> own_;
    std::shared_future<void> making_;
};

/// One batch's stretch of a ResultStore. Threads may write different values at once.
class Results {
public:
    Results(const ResultStore& store, std::size_t first, std::size_t count)
        : store_(store), first_(first), count_(count) {}

    /// Calls `write` with the values, as a span of doubles or of floats.
    template <class Write>
    void visit(const Write& write) const {
        std::visit([&](auto values) { write(values.subspan(first_, count_)); }, store_.values());
    }

    void set(std::size_t index, double value) const {
        visit([&]<class T>(std::span<T> values) { values[index] = static_cast<T>(value); });
    }

    /// For a transfer's `destination`: all the values, or `count` of them from `first` on.
    [[nodiscard]] std::span<std::byte> untouched() const { return untouched(0, count_); }
    [[nodiscard]] std::span<std::byte> untouched(std::size_t first, std::size_t count) const {
        return store_.untouched(first_ + first, count);
    }

private:
    const ResultStore& store_;
    std::size_t first_;
    std::size_t count_;
};

/// Some of a batch's targets: cells of a grid, or a run in the one row of scattered targets.
struct Rectangle {
    std::size_t left;
    std::size_t top;
    std::size_t width;
    std::size_t height;

    [[nodiscard]] std::size_t size() const { return width * height; }
};

/// Turns the means that a kernel wrote into results, in whatever parts several threads bring them, and lists
/// the targets that the kernel left unsettled.
class MeanStore {
public:
    /// For a quick sum: `stride` numbers a target, from -1 to 1, and NaN where it is unsettled.
    MeanStore(const Job& job, const Results& results, std::size_t stride, std::span<const ValueScale> scales)
        : job_(job), results_(results), stride_(stride), scales_(scales) {}

    /// For the search: the results themselves, and infinity where one is unsettled.
    MeanStore(const Job& job, const Results& results) : MeanStore(job, results, job.columns.size(), {}) {}

    /// `means` start at number `first` of a list, whose nth place is the batch's target `target_of(n)`.
    template <std::floating_point Real, class TargetOf>
    void store(std::size_t first, std::span<const Real> means, const TargetOf& target_of) {
        TargetList found;
        results_.visit([&]<class T>(std::span<T> values) {
            const std::size_t end = first + means.size();
            const std::size_t stride = stride_;
            const std::size_t all_columns = job_.samples.columns;
            for (std::size_t column = 0; column < job_.columns.size(); ++column) {
                T* const results = &values[job_.columns[column]];
                with_meaning(column, [&](const auto& is_unsettled, const auto& result_of) {
                    std::size_t place = (first + stride - 1 - column) / stride;
                    for (std::size_t at = place * stride + column; at < end; at += stride, ++place) {
                        const Real mean = means[at - first];
                        if (is_unsettled(mean)) found.push_back(target_of(place));
                        results[target_of(place) * all_columns] = static_cast<T>(result_of(mean));
                    }
                });
            }
        });
        if (found.empty()) return;
        const std::scoped_lock lock(mutex_);
        unsettled_.insert(unsettled_.end(), found.begin(), found.end());
    }

    /// The same for a rectangle of `targets`. Its rows are `padded_width` apart, and may be followed by
    /// others.
    template <std::floating_point Real>
    void store(std::size_t first, std::span<const Real> means, const Places& targets, const Rectangle& cells,
               std::size_t padded_width) {
        const std::size_t row_length = padded_width * stride_;
        const std::size_t end = first + means.size();
        for (std::size_t y = first / row_length; y < cells.height && y * row_length < end; ++y) {
            const std::size_t from = std::max(first, y * row_length);
            const std::size_t to = std::min(end, y * row_length + cells.width * stride_);
            if (from >= to) continue;
            const std::size_t start = (cells.top + y) * targets.width() + cells.left;
            const std::size_t skipped = from - y * row_length;
            const std::span<const Real> row = means.subspan(from - first, to - from);
            if (job_.samples.columns == 1 && store_if_settled(row, start + skipped)) continue;
            store(skipped, row, [start](std::size_t x) { return start + x; });
        }
    }

    /// In rising order: that in which threads found them must not change the results' last digits.
    TargetList unsettled() &&;

private:
    /// Calls `use(is_unsettled, result_of)` with the two functions of a mean in this column.
    template <class Use>
    void with_meaning(std::size_t column, const Use& use) const {
        if (scales_.empty()) return use([](auto mean) { return std::isinf(mean); }, std::identity{});
        use([](auto mean) { return std::isnan(mean); },
            [scale = scales_[column]](double mean) { return scale.from_unit(mean); });
    }

    /// The usual case in loops that compilers vectorise: the only column, of targets that follow one another.
    template <std::floating_point Real>
    [[nodiscard]] bool store_if_settled(std::span<const Real> means, std::size_t first_target) const {
        unsigned unsettled = 0;
        results_.visit([&]<class T>(std::span<T> values) {
            with_meaning(0, [&](const auto& is_unsettled, const auto& result_of) {
                for (const Real mean : means) unsettled |= is_unsettled(mean) ? 1U : 0U;
                std::ranges::transform(means, &values[first_target],
                                       [result_of](Real mean) { return static_cast<T>(result_of(mean)); });
            });
        });
        return unsettled == 0;
    }

    const Job& job_;
    const Results& results_;
    std::size_t stride_;
    std::span<const ValueScale> scales_;
    std::mutex mutex_;
    TargetList unsettled_;
};

}  // namespace clarion::detail::shepard
