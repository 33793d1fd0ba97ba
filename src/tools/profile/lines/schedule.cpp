#include "tools/profile/lines/schedule.hpp"

#include <bit>
#include <utility>

namespace clarion::tools::profile::lines {

namespace {

/// The first 16, and then four each time that their number doubles.
bool is_due_for_new_settings(std::uint64_t number) {
    return number <= 16 || number % (std::bit_floor(number) / 4) == 0;
}

/// The same settings may meet other data, so the 4th launch, the 16th, the 64th and so on are rehearsed
/// anyway.
bool is_due_again(std::uint64_t number) {
    return std::has_single_bit(number) && std::countr_zero(number) % 2 == 0;
}

}  // namespace

std::optional<std::vector<channel::lines::Launched>> Schedule::take(const Settings& settings,
                                                                    channel::lines::SampleId id) {
    const std::lock_guard lock(mutex_);
    if (++launches_ < next_try_) return std::nullopt;
    const bool is_new = !samples_.contains(settings.hash) && is_due_for_new_settings(++unmatched_);
    if (!is_new && !is_due_again(launches_)) return std::nullopt;
    std::vector<channel::lines::Launched> corrections;
    if (const double half = std::exchange(lent_items_, 0) / 2; half > 0 && !latest_.has_failed)
        corrections = {{latest_.id, -half / latest_.work_items, true},
                       {id, half / settings.work_items, true}};
    Sample& sample = samples_[settings.hash];
    latest_ = sample = {id, sample.id, settings.work_items};
    return corrections;
}

void Schedule::note_failure(const Settings& settings) {
    const std::lock_guard lock(mutex_);
    next_try_ = 2 * launches_;
    Sample& sample = samples_[settings.hash];
    if (sample.earlier == 0) {
        samples_.erase(settings.hash);
        latest_.has_failed = true;
    } else {
        sample.id = sample.earlier;
        latest_ = sample;
    }
}

channel::lines::Launched Schedule::stand_in_for(const Settings& settings) {
    const std::lock_guard lock(mutex_);
    const auto same = samples_.find(settings.hash);
    if (same == samples_.end()) lent_items_ += settings.work_items;
    const Sample& sample = same != samples_.end() ? same->second : latest_;
    return {sample.id, settings.work_items / sample.work_items};
}

}  // namespace clarion::tools::profile::lines
