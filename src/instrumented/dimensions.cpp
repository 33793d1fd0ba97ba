#include "instrumented/dimensions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "channel/journal.hpp"

namespace clarion::check {

class WriteHistory {
public:
    std::mutex mutex;
    bool may_be_complete = false;   ///< A launch with all its dimensions could write to it.
    std::uint64_t written = 0;      ///< Bytes, by the launches that lacked one.
    std::uint64_t written_end = 0;  ///< A second bound, which repeating a launch does not raise.
    Finding suspicion;
    std::string buffer;
    std::vector<HostPlace> places;
};

std::shared_ptr<WriteHistory> make_write_history() {
    return std::make_shared<WriteHistory>();
}

const DimensionUse* missing_dimension(const KernelFacts& kernel, std::size_t dimensions) {
    const auto found = std::ranges::find_if(
        kernel.dimension_uses, [&](const DimensionUse& use) { return use.dimension >= dimensions; });
    return found != kernel.dimension_uses.end() ? &*found : nullptr;
}

void record_partial_writes(const Launched& launch, const report::Head& head) {
    const DimensionUse& use = *missing_dimension(*launch.facts, launch.global.size());
    const Finding note{
        .kind = "launch-dims",
        .is_note = true,
        .title = "use of a dimension that the launch lacks",
        .kernel = launch.kernel,
        .line = use.line,
        .message =
            fmt::format("{}({}) is always 0, since the launch has work_dim {} (global size {})", use.builtin,
                        use.dimension, launch.global.size(), fmt::join(launch.global, " x "))};
    journal::record(note, {{"launched", launch.stack}});

    for (std::size_t position = 0; position < std::min(launch.arguments.size(), head.written.size());
         ++position) {
        const Argument& argument = launch.arguments[position];
        if (!argument.history || head.written[position] == 0) continue;
        WriteHistory& history = *argument.history;
        const std::lock_guard lock(history.mutex);
        history.may_be_complete |=
            head.written[position] >= INT32_MAX || head.written_end[position] == UINT32_MAX;
        history.written += head.written[position];
        history.written_end = std::max<std::uint64_t>(history.written_end, head.written_end[position]);
        history.suspicion = note;
        history.buffer = launch.opening_for(position) + ")";
        history.places = {{"launched", launch.stack}, {"buffer created", argument.created}};
    }
}

void record_possible_writes(const Launched& launch) {
    for (std::size_t position = 0; position < launch.arguments.size(); ++position) {
        const Argument& argument = launch.arguments[position];
        if (!argument.history || launch.facts->arguments[position].is_const) continue;
        const std::lock_guard lock(argument.history->mutex);
        argument.history->may_be_complete = true;
    }
}

void note_host_read(WriteHistory& history, std::size_t bytes) {
    const std::lock_guard lock(history.mutex);
    const std::uint64_t at_most = std::min(history.written, history.written_end);
    if (history.may_be_complete || at_most == 0 || at_most > bytes / 2) return;
    Finding finding = history.suspicion;
    finding.is_note = false;
    finding.title = "launch lacks a dimension";
    finding.message += fmt::format("; it wrote at most {} bytes of {}, and the host then read {}", at_most,
                                   history.buffer, bytes);
    journal::record(finding, history.places);
    history.written = 0;
}

}  // namespace clarion::check
