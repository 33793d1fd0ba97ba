#include "report/profile/placing.hpp"

#include <algorithm>

namespace clarion::report::profile {

Interval DeviceClock::place(const channel::profile::Ended& times, const Interval& call, bool is_blocking) {
    const auto queued = static_cast<Nanoseconds>(times.queued);
    const Interval ran{static_cast<Nanoseconds>(times.start), static_cast<Nanoseconds>(times.end)};
    const bool has_queued = queued != 0 && queued <= ran.start;
    const Nanoseconds least = call.start - (has_queued ? queued : ran.start);
    Nanoseconds offset = offset_.value_or(least);
    if (has_queued) offset = std::min(offset, call.end - queued);
    if (is_blocking) offset = std::min(offset, call.end - ran.end);
    offset_ = offset = std::max(offset, least);
    return {ran.start + offset, ran.end + offset};
}

void place_untimed(Recording& recording) {
    std::deque<Command>& commands = recording.profile.commands;
    std::vector<Nanoseconds> free_since(recording.queues.size());
    std::vector<Nanoseconds> timed_until(recording.queues.size());
    std::deque<Nanoseconds> earliest;  // For each that was not timed.
    for (std::size_t index = 0; index < commands.size(); ++index) {
        Command& command = commands[index];
        const Interval& call = recording.profile.calls[command.call].time;
        if (recording.traits[index].is_timed) {
            timed_until[command.queue] = command.time.end;
        } else {
            const Nanoseconds start = std::max(free_since[command.queue], call.end);
            command.time = {start, start + command.time.length()};
            earliest.push_back(std::max(timed_until[command.queue], call.start));
        }
        free_since[command.queue] = command.time.end;
    }
    std::vector<Nanoseconds> needed_from(recording.queues.size(), recording.length);
    for (std::size_t index = commands.size(); index-- > 0;) {
        Command& command = commands[index];
        if (!recording.traits[index].is_timed) {
            Nanoseconds end = std::min(command.time.end, needed_from[command.queue]);
            if (recording.traits[index].is_blocking)
                end = std::min(end, recording.profile.calls[command.call].time.end);
            command.time = {std::max(end - command.time.length(), earliest.back()),
                            std::max(end, earliest.back())};
            earliest.pop_back();
        }
        needed_from[command.queue] = command.time.start;
    }
}

}  // namespace clarion::report::profile
