// A kernel may ask for its position in a dimension that its launch lacks, and gets 0. Or it may never ask
// about one that its launch has, and do the same work several times. Both are legal, so they are notes,
// unless the host then reads a buffer of which such launches wrote half or less, and nothing else wrote any.

#include <fmt/format.h>

#include <algorithm>

#include "instrumented/plugin.hpp"
#include "intercept/tool.hpp"
#include "kernels/dimensions.hpp"
#include "kernels/write_count.hpp"

namespace clarion::checks::dimensions {

namespace {

using namespace instrumented;
using channel::Finding;

using instrumented::uint;

#include "checks/dimensions/write_count.h"

/// What kernels have written to a buffer, as evidence that a launch's dimensions were a mistake.
struct WriteHistory {
    std::mutex mutex;
    bool may_be_complete = false;   ///< A launch with the right dimensions could write to it.
    std::uint64_t written = 0;      ///< Bytes, by the other launches.
    std::uint64_t written_end = 0;  ///< A second bound, which repeating a launch does not raise.
    bool repeats_work = false;      ///< The last of them had a dimension too many.
    Finding suspicion;
    std::string buffer;
    std::vector<channel::HostPlace> places;
};

/// Null for an argument that is no buffer.
WriteHistory* history_of(const intercept::KernelArgument& argument) {
    const auto* memory = dynamic_cast<const intercept::Memory*>(argument.object.get());
    return memory != nullptr && memory->is_buffer() ? &memory->state<WriteHistory>() : nullptr;
}

/// Null if the launch has every dimension that its kernel uses.
const rewrite::Site* missing_dimension(const Launch& launch) {
    const auto noted = launch.facts->noted.find("dimensions");
    if (noted == launch.facts->noted.end()) return nullptr;
    const auto found = std::ranges::find_if(noted->second, [&](const rewrite::Site& use) {
        return std::cmp_greater_equal(use.constant, launch.dimensions);
    });
    return found != noted->second.end() ? &*found : nullptr;
}

/// Null unless the launch has several dimensions, and work-items along one that its kernel ignores.
const rewrite::Site* extra_dimension(const Launch& launch) {
    if (launch.dimensions == 1) return nullptr;
    const auto noted = launch.facts->noted.find("ignored axes");
    if (noted == launch.facts->noted.end()) return nullptr;
    const auto found = std::ranges::find_if(
        noted->second, [&](const rewrite::Site& axis) { return launch.global[axis.constant] > 1; });
    return found != noted->second.end() ? &*found : nullptr;
}

bool is_suspect(const Launch& launch) {
    return missing_dimension(launch) != nullptr || extra_dimension(launch) != nullptr;
}

Finding note_on(const Launch& launch) {
    Finding note{.kind = "launch-dims", .is_note = true, .kernel = launch.kernel, .launch = launch.number};
    const std::string range =
        fmt::format("work_dim {} (global size {})", launch.dimensions,
                    fmt::join(std::span(launch.global).first(launch.dimensions), " x "));
    if (const rewrite::Site* use = missing_dimension(launch)) {
        note.title = "use of a dimension that the launch lacks";
        note.line = use->line;
        note.message =
            fmt::format("{}({}) is always 0, since the launch has {}", use->builtin, use->constant, range);
    } else {
        const std::int64_t axis = extra_dimension(launch)->constant;
        note.title = "unused dimension";
        note.message = fmt::format(
            "the launch has {}, but the kernel never asks for get_global_id({}), so it does the same work {} "
            "times",
            range, axis, launch.global[axis]);
    }
    return note;
}

void record_partial_writes(const Launch& launch, std::span<const __clarion_write_count> counts) {
    const bool repeats_work = missing_dimension(launch) == nullptr;
    const bool may_have_written = std::ranges::any_of(counts, &__clarion_write_count::bytes) ||
                                  std::ranges::count(launch.facts->signature, channel::Parameter::Role::image,
                                                     &channel::Parameter::role) != 0;
    if (repeats_work && !may_have_written) return;
    const Finding note = note_on(launch);
    channel::journal::record(note, {{"launched", launch.stack}});

    for (std::size_t position = 0; position < launch.arguments.size(); ++position) {
        const auto [bytes, end] = counts[position];
        WriteHistory* history = bytes != 0 ? history_of(launch.arguments[position]) : nullptr;
        if (history == nullptr) continue;
        const std::lock_guard lock(history->mutex);
        history->may_be_complete |= bytes >= INT32_MAX || end == UINT32_MAX;
        history->written += bytes;
        history->written_end = std::max<std::uint64_t>(history->written_end, end);
        history->repeats_work = repeats_work;
        history->suspicion = note;
        history->buffer = launch.opening_for(position) + ")";
        history->places = {{"launched", launch.stack},
                           {"buffer created", launch.arguments[position].object->created}};
    }
}

std::string definitions(const Launch& launch, bool is_only_build) {
    return is_only_build || is_suspect(launch) ? "#define __CLARION_COUNTS_WRITES\n" : "";
}

void prepare(Launch& launch, Setup& setup) {
    if (!is_suspect(launch)) {
        for (std::size_t position = 0; position < launch.arguments.size(); ++position) {
            WriteHistory* history =
                launch.facts->arguments[position].is_const ? nullptr : history_of(launch.arguments[position]);
            if (history == nullptr) continue;
            const std::lock_guard lock(history->mutex);
            history->may_be_complete = true;
        }
        return setup.bind("write_counts", cl_mem{});
    }
    const std::size_t count = launch.arguments.size() + 1;  // No buffer may be empty.
    cl_mem buffer =
        launch.buffers.emplace_back(launch.context->zeroed_buffer(count * sizeof(__clarion_write_count)))
            .get();
    setup.bind("write_counts", buffer);
    setup.runs_alone = true;
    launch.when_ended.emplace_back([buffer, count](const Launch& ended) {
        std::vector<__clarion_write_count> counts(count);
        ended.context->read(ended.device, buffer, 0, std::span(counts).size_bytes(), counts.data());
        record_partial_writes(ended, counts);
    });
}

void note_host_read(WriteHistory& history, std::size_t bytes) {
    const std::lock_guard lock(history.mutex);
    const std::uint64_t at_most = std::min(history.written, history.written_end);
    if (history.may_be_complete || at_most == 0 || at_most > bytes / 2) return;
    // Repeated work is to blame only if there was enough of it to fill what is read.
    if (history.repeats_work && history.written < bytes) return;
    Finding finding = history.suspicion;
    finding.is_note = false;
    finding.title = history.repeats_work ? "launch has a dimension too many" : "launch lacks a dimension";
    finding.message += fmt::format("; it wrote at most {} bytes of {}, and the host then read {}", at_most,
                                   history.buffer, bytes);
    channel::journal::record(finding, history.places);
    history.written = 0;
}

class HostReads final : public intercept::Tool {
    void command_queued(intercept::Call& /*call*/, const intercept::Command& command) override {
        if (command.type != intercept::CommandType::read && command.type != intercept::CommandType::map)
            return;
        for (const intercept::MemoryUse& use : command.uses) {
            auto* history = use.object->find_state<WriteHistory>();
            if (use.reads && history != nullptr) note_host_read(*history, command.bytes);
        }
    }
};

}  // namespace

instrumented::Plugin make_host_plugin() {
    return {.device_code = std::string(kernels::write_count).append(kernels::dimensions),
            .definitions = definitions,
            .prepare = prepare};
}

std::unique_ptr<intercept::Tool> make_tool() {
    return std::make_unique<HostReads>();
}

}  // namespace clarion::checks::dimensions
