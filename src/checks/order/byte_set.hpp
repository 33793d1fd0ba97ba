#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "intercept/mirror/objects.hpp"

namespace clarion::checks::order {

using intercept::Extent;

/// Bytes, as ascending runs. Runs of one length at even steps, such as a tile's rows or every other element,
/// take the room of one.
class ByteSet {
public:
    ByteSet() = default;
    explicit ByteSet(Extent run) { append(run); }

    /// The run must not start before an earlier one does.
    void append(Extent run) {
        if (!empty() && run.begin <= hull().end) {
            Series& last = series_.back();
            run = {last.end - last.length, std::max(last.end, run.end)};
            last.stride != 0 ? last.drop_last() : series_.pop_back();
        }
        if (run.begin >= run.end) return;
        if (empty() || !series_.back().extend(run))
            series_.push_back({run.begin, run.end, run.end - run.begin});
    }

    [[nodiscard]] bool empty() const { return series_.empty(); }
    [[nodiscard]] Extent hull() const { return {series_.front().begin, series_.back().end}; }

    /// The lowest run of bytes that are in both.
    [[nodiscard]] std::optional<Extent> first_common(const ByteSet& other) const {
        for (std::size_t from = 0;;) {
            const Series* one = series_after(from);
            const Series* two = other.series_after(from);
            if (one == nullptr || two == nullptr) return std::nullopt;
            const Extent own = one->run_after(from);
            const Extent others = two->run_after(from);
            if (own.overlaps(others))
                return Extent{std::max(own.begin, others.begin), std::min(own.end, others.end)};
            // Two series in step that have passed each other for a whole stride never meet.
            const bool repeats = one->stride != 0 && one->stride == two->stride &&
                                 from >= std::max(one->begin, two->begin) + one->stride;
            from = repeats ? std::min(one->end, two->end) : std::max(own.begin, others.begin);
        }
    }

    [[nodiscard]] bool includes(const ByteSet& other) const {
        if (series_ == other.series_) return true;
        for (std::size_t from = 0; const Series* wanted = other.series_after(from);) {
            const Extent run = wanted->run_after(from);
            const Series* own = series_after(run.begin);
            const Extent around = own != nullptr ? own->run_after(run.begin) : Extent{};
            if (around.begin > std::max(run.begin, from) || around.end < run.end) return false;
            from = around.end;
        }
        return true;
    }

private:
    struct Series {
        std::size_t begin = 0;
        std::size_t end = 0;
        std::size_t length = 0;
        std::size_t stride = 0;  ///< 0 for a single run.

        bool extend(Extent run) {
            if (run.end - run.begin != length || (stride != 0 && run.end - end != stride)) return false;
            stride = run.end - std::exchange(end, run.end);
            return true;
        }

        void drop_last() {
            end -= stride;
            if (end - begin == length) stride = 0;
        }

        /// The first that ends after that byte.
        [[nodiscard]] Extent run_after(std::size_t byte) const {
            const std::size_t start =
                byte < begin + length ? begin : begin + ((byte - begin - length) / stride + 1) * stride;
            return {start, start + length};
        }

        bool operator==(const Series&) const = default;
    };

    [[nodiscard]] const Series* series_after(std::size_t byte) const {
        const auto found = std::ranges::upper_bound(series_, byte, {}, &Series::end);
        return found != series_.end() ? &*found : nullptr;
    }

    std::vector<Series> series_;
};

}  // namespace clarion::checks::order
