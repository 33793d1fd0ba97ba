#include "checks/races/suspects.hpp"

#include <algorithm>

#include "checks/races/happens_before.hpp"
#include "checks/races/layout.hpp"

namespace clarion::checks::races {

namespace {

/// Some seconds' worth.
constexpr std::uint64_t search_steps = 1U << 29U;

struct Log {
    Log(const instrumented::Launch& launch, cl_mem buffer) : layout(layout_for(launch)) {
        const auto read = [&]<class Entry>(std::vector<Entry>& entries, std::size_t offset, uint count) {
            entries.resize(std::min(count, layout.log_capacity));
            if (entries.empty()) return;
            launch.context->read(launch.device, buffer, instrumented::log_head_size + offset,
                                 std::span(entries).size_bytes(), entries.data());
        };
        launch.context->read(launch.device, buffer, 0, sizeof head, &head);
        if (head.suspects == 0) return;
        read(events, 0, head.events);
        read(suspects, layout.log_capacity * sizeof(__clarion_event), head.suspects);
    }

    [[nodiscard]] Moment moment_of(ulong stamp) const {
        const auto field = [&](uint from, uint to) {
            return static_cast<uint>(stamp << (64 - to) >> (64 - to) >> from);
        };
        const WideLayout& wide = layout.wide;
        const uint item = field(wide.item, 64);
        return {item, item >> head.item_bits, field(wide.epoch, wide.item), field(wide.turn, wide.epoch),
                field(wide.step, wide.turn)};
    }

    [[nodiscard]] Event event_for(const __clarion_event& logged, bool is_local) const {
        const auto has = [&](uint trait) { return (logged.traits & trait) != 0; };
        const Moment at = moment_of(is_local ? logged.local_stamp : logged.global_stamp);
        const bool applies =
            has(__CLARION_SEQUENTIAL | (is_local ? __CLARION_OF_LOCAL : __CLARION_OF_GLOBAL));
        return {.at = at,
                .sub_group = logged.sub_group.first,
                .sub_group_size = logged.sub_group.count,
                .object = {has(__CLARION_OF_LOCAL) ? at.group + 1ULL : 0, logged.address},
                .end = logged.end,
                .narrowing = logged.traits >> __CLARION_NARROWING_SHIFT & 3U,
                .reads = has(__CLARION_EVENT_READS),
                .writes = has(__CLARION_EVENT_WRITES),
                .acquires = applies && has(__CLARION_ACQUIRES),
                .releases = applies && has(__CLARION_RELEASES)};
    }

    /// Without some of the events, order can be shown but not its lack.
    [[nodiscard]] bool is_whole() const { return head.events <= layout.log_capacity && head.lost_count == 0; }

    Layout layout;
    __clarion_log_head head{};
    std::vector<__clarion_event> events;
    std::vector<__clarion_suspect> suspects;
};

/// False if some could not be judged.
bool judge_space(const Log& log, bool is_local, std::vector<instrumented::Record>& confirmed) {
    std::vector<const __clarion_suspect*> suspects;
    std::vector<Question> questions;
    for (const __clarion_suspect& suspect : log.suspects) {
        if ((suspect.is_local != 0) != is_local) continue;
        suspects.push_back(&suspect);
        questions.push_back(
            {log.moment_of(suspect.earlier), log.moment_of(suspect.later), suspect.earlier_modifies != 0});
    }
    if (questions.empty()) return true;
    std::vector<Event> events(log.events.size());
    std::ranges::transform(log.events, events.begin(),
                           [&](const __clarion_event& logged) { return log.event_for(logged, is_local); });

    const std::vector<Answer> answers = happens_before(events, questions, search_steps);
    bool has_judged_all = true;
    for (std::size_t index = 0; index < answers.size(); ++index) {
        const __clarion_suspect& suspect = *suspects[index];
        if (answers[index] == Answer::unordered && log.is_whole()) {
            confirmed.push_back({.tally = suspect.tally,
                                 .object = suspect.object,
                                 .offset = suspect.offset,
                                 .object_size = suspect.object_size,
                                 .size = suspect.granule,
                                 .item = {suspect.rival, 0, questions[index].later.item}});
        } else if (answers[index] != Answer::ordered) {
            has_judged_all = false;
        }
    }
    return has_judged_all;
}

}  // namespace

void judge_suspects(instrumented::Launch& launch, cl_mem buffer) {
    const Log log(launch, buffer);
    const bool has_judged_local = judge_space(log, true, launch.confirmed);
    const bool has_judged_global = judge_space(log, false, launch.confirmed);
    if (has_judged_local && has_judged_global && log.head.suspects <= log.layout.log_capacity) return;
    launch.leave_out(
        "races", "some of the order that atomics make",
        "the launch has more atomic operations and fences, or more accesses that rely on them, than "
        "can be followed");
}

}  // namespace clarion::checks::races
