#include <fmt/core.h>

#include <set>

#include "report/profile/advice/adviser.hpp"
#include "report/profile/units.hpp"

namespace clarion::report::profile {

namespace {

constexpr std::uint64_t small_transfer = 32 << 10;
constexpr std::uint64_t shortest_burst = 8;
constexpr std::uint64_t large_transfer = 256 << 10;

/// Pinning memory costs as much as a few transfers save.
constexpr std::uint64_t fewest_to_pin_for = 4;

bool crosses_to_host(const HostLine& line) {
    return line.command == "upload" || line.command == "download";
}

std::string transfers_of(const Tally& tally, const HostLine& line) {
    const std::string noun = line.command.empty() ? "upload" : line.command;
    const std::string count = tally.count_of(noun, noun == "copy" ? "copies" : noun + 's');
    return fmt::format("{} of {}", count, size_text(tally.bytes / tally.count));
}

/// A transfer is blamed once, for the first waste that it is found in.
class TransferAdvice {
public:
    explicit TransferAdvice(Adviser& adviser)
        : adviser_(adviser), recording_(adviser.recording), is_blamed_(recording_.profile.calls.size()) {}

    void round_trips() {
        adviser_.give(
            "round-trip", tally_of(Wasted::Why::round_trip), [](const Tally& tally, const HostLine& line) {
                return Wording{
                    transfers_of(tally, line) + " brought back, unchanged, what a download had just taken",
                    "leave the data on the device: hand the buffer to the next kernel, or copy it with "
                    "clEnqueueCopyBuffer, and download only what the host reads"};
            });
    }

    void repeats() {
        const auto word = [](const Tally& tally, const HostLine& line) {
            if (line.command == "download") {
                return Wording{
                    transfers_of(tally, line) +
                        " fetched bytes that had not changed since the host last had them",
                    "keep them on the host, and download again only after a kernel has written the buffer"};
            }
            return Wording{transfers_of(tally, line) + " sent bytes that the buffer held already",
                           "upload once, and again only when the data has changed"};
        };
        adviser_.give("repeated-transfer", tally_of(Wasted::Why::repeated), word);
    }

    void resent() {
        const auto word = [](const Tally& tally, const HostLine& line) {
            return Wording{
                transfers_of(tally, line) + " sent the same bytes as an earlier one, each time to new memory",
                "upload once and keep the buffer; if kernels change it, give them a copy made on the device"};
        };
        adviser_.give("repeated-transfer", tally_of(Wasted::Why::resent), word);
    }

    void unread_uploads() {
        adviser_.give(
            "unused-transfer", tally_of(Wasted::Why::unread), [](const Tally& tally, const HostLine& line) {
                return Wording{"nothing read " + transfers_of(tally, line) +
                                   " before the bytes were overwritten or given up",
                               line.command.empty() ? "create the memory without CL_MEM_COPY_HOST_PTR"
                                                    : "leave the upload out"};
            });
    }

    /// Those that one line makes with no launch between could be one.
    void bursts() {
        Tallies tallies;
        std::map<Index, std::vector<Index>> open;  // Calls, by line.
        const auto close_bursts = [&] {
            for (const auto& [line, calls] : open) {
                if (calls.size() < shortest_burst) continue;
                for (const Index call : std::span(calls).subspan(1))
                    blame(tallies, call).saving -= time_to_copy(recording_.bytes_of(call));
            }
            open.clear();
        };
        for (const Command& command : recording_.profile.commands) {
            if (line_of(command).category == Category::kernels) {
                close_bursts();
            } else if (command.bytes > 0 && command.bytes <= small_transfer && !is_blamed_[command.call]) {
                open[recording_.line_of(command.call)].push_back(command.call);
            }
        }
        close_bursts();
        adviser_.give("small-transfers", tallies, [](const Tally& tally, const HostLine& line) {
            return Wording{
                transfers_of(tally, line) +
                    " each followed another with no launch between, and cost "
                    "far more than their bytes",
                "gather the pieces into one transfer; clEnqueueWriteBufferRect and its kin take rows"};
        });
    }

    void pageable() {
        Tallies tallies;
        Tally pinned;
        for (std::size_t index = 0; index < recording_.traits.size(); ++index) {
            const Command& command = recording_.profile.commands[index];
            if (command.bytes < large_transfer || !crosses_to_host(line_of(command)) ||
                recording_.queues[command.queue].shares_host_memory)
                continue;
            if (recording_.traits[index].is_pinned) {
                pinned.bytes += command.bytes;
                pinned.time += command.time.length();
            } else if (!is_blamed_[command.call]) {
                blame(tallies, command.call);
            }
        }
        std::erase_if(tallies, [](const auto& entry) { return entry.second.count < fewest_to_pin_for; });
        for (auto& [line, tally] : tallies) {
            // Pinned memory is between two and six times as quick.
            const double left = pinned.time > 0 ? 1e9 * static_cast<double>(tally.bytes) /
                                                      bytes_a_second(pinned.bytes, pinned.time)
                                                : 0.35 * static_cast<double>(tally.saving);
            tally.saving -= static_cast<Nanoseconds>(left);
        }
        adviser_.give("pageable-transfer", tallies, [](const Tally& tally, const HostLine& line) {
            return Wording{
                transfers_of(tally, line) +
                    " used ordinary host memory, which the driver has to copy once more",
                "keep the host's array in a buffer that is made with CL_MEM_ALLOC_HOST_PTR and stays mapped"};
        });
    }

private:
    [[nodiscard]] const HostLine& line_of(const Command& command) const {
        return recording_.profile.host_lines[recording_.line_of(command.call)];
    }

    /// What leaving the call's transfer out would save.
    Nanoseconds cost_of(Index call, Tally& tally) {
        is_blamed_[call] = true;
        Interval time = recording_.profile.calls[call].time;
        const Command* command = recording_.command_of(call);
        if (command != nullptr) time.end = std::max(time.end, command->time.end);
        Nanoseconds cost = adviser_.breakdown.in_driver(tally.fresh_part(time)) +
                           (command != nullptr ? adviser_.breakdown.exposed(*command) : 0);
        // On a profiled queue, NVIDIA's driver takes nearly twice as long over a small transfer.
        if (command != nullptr && command->bytes <= small_transfer &&
            !recording_.queues[command->queue].is_cpu)
            cost = cost * 2 / 3;
        const Nanoseconds copy = time_to_copy(recording_.bytes_of(call));
        // Any more was lost to other programs or, in new memory, to page faults that would only come later.
        return std::min(cost, 200'000 + (command != nullptr ? 16 * copy : copy));
    }

    Tally& blame(Tallies& tallies, Index call) {
        Tally& tally = tallies[recording_.line_of(call)];
        ++tally.count;
        tally.bytes += recording_.bytes_of(call);
        tally.saving += cost_of(call, tally);
        return tally;
    }

    Tallies tally_of(Wasted::Why why) {
        Tallies tallies;
        std::set<Index> cleared;
        for (const Wasted& wasted : recording_.wasted) {
            if (wasted.why == why && wasted.is_retraction) cleared.insert(recording_.line_of(wasted.call));
        }
        for (const Wasted& wasted : recording_.wasted) {
            if (wasted.why != why || is_blamed_[wasted.call] ||
                cleared.contains(recording_.line_of(wasted.call)))
                continue;
            Tally& tally = tallies[recording_.line_of(wasted.call)];
            if (why != Wasted::Why::unread && tally.partner == none)
                tally.partner = recording_.line_of(wasted.earlier);
            if (why == Wasted::Why::round_trip) tally.saving += cost_of(wasted.earlier, tally);
            blame(tallies, wasted.call);
        }
        return tallies;
    }

    Adviser& adviser_;
    const Recording& recording_;
    std::vector<bool> is_blamed_;  ///< By call.
};

}  // namespace

void advise_on_transfers(Adviser& adviser) {
    TransferAdvice advice(adviser);
    advice.round_trips();
    advice.repeats();
    advice.resent();
    advice.unread_uploads();
    advice.bursts();
    advice.pageable();
}

}  // namespace clarion::report::profile
