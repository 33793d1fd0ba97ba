#include "session/heartbeat.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/inert_text.hpp"

namespace clarion::session {

void Heartbeat::observe(const std::vector<report::Activity>& activities,
                        std::chrono::steady_clock::time_point now) {
    constexpr std::chrono::seconds first_age{5};
    constexpr std::chrono::seconds longest_gap{60};
    for (const report::Activity& activity : activities) {
        const auto age = std::chrono::floor<std::chrono::seconds>(now - activity.since);
        if (age < first_age || !tell_) continue;
        std::chrono::seconds& due = due_ages_[activity.since];
        if (age < due) continue;
        due = age + std::min(age, longest_gap);
        tell_(fmt::format("still {} ({} s so far)", base::inert(activity.text), age.count()));
    }
}

}  // namespace clarion::session
