#include "ops/idw/results.hpp"

#include <clarion/detail/host_memory.hpp>

#include "ops/common/parallel.hpp"

#include <algorithm>

namespace clarion::detail::shepard {

ResultStore::ResultStore(std::size_t count) {
    constexpr std::size_t worth_a_thread = 1 << 17;
    const auto make = [this, count] {
        own_ = fresh_vector<double>(count);
        values_ = own_;
    };
    if (count < worth_a_thread) {
        make();
    } else {
        making_ = in_background(make);
    }
}

ResultSpan ResultStore::values() const {
    if (making_.valid()) making_.get();
    return values_;
}

std::span<std::byte> ResultStore::untouched(std::size_t first, std::size_t count) const {
    if (making_.valid()) return {};
    return std::visit([&](auto values) { return std::as_writable_bytes(values.subspan(first, count)); },
                      values_);
}

std::vector<double> ResultStore::take() && {
    if (making_.valid()) making_.get();
    return std::move(own_);
}

TargetList MeanStore::unsettled() && {
    std::ranges::sort(unsettled_);
    unsettled_.erase(std::ranges::unique(unsettled_).begin(), unsettled_.end());
    return std::move(unsettled_);
}

}  // namespace clarion::detail::shepard
