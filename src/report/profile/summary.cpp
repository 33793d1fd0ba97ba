#include "report/profile/summary.hpp"

#include <map>

#include "report/debug_info.hpp"
#include "report/phrases.hpp"
#include "report/profile/advice/adviser.hpp"

namespace clarion::report::profile {

namespace {

void add_up_host_lines(Recording& recording) {
    Profile& profile = recording.profile;
    for (const Call& call : profile.calls) {
        if (call.line == none) continue;
        ++profile.host_lines[call.line].calls;
        profile.host_lines[call.line].host_time += call.time.length();
    }
    for (const Command& command : profile.commands) {
        HostLine& line = profile.host_lines[recording.line_of(command.call)];
        line.device_time += command.time.length();
        line.bytes += command.bytes;
    }
    for (const auto& [call, bytes] : recording.creations)
        profile.host_lines[recording.line_of(call)].bytes += bytes;
}

void add_up_kernels(Recording& recording) {
    Profile& profile = recording.profile;
    std::map<std::pair<std::string, std::string>, Index> known;
    for (std::size_t index = 0; index < profile.commands.size(); ++index) {
        const Command& command = profile.commands[index];
        HostLine& line = profile.host_lines[recording.line_of(command.call)];
        if (line.category != Category::kernels) continue;
        if (line.kernel == none) {
            const std::string& device = profile.queues[command.queue].device;
            const auto [found, is_new] = known.try_emplace({line.command, device}, profile.kernels.size());
            if (is_new) profile.kernels.push_back({line.command, device});
            line.kernel = found->second;
        }
        Kernel& kernel = profile.kernels[line.kernel];
        ++kernel.launches;
        kernel.launches_timed += recording.traits[index].is_timed ? 1 : 0;
        kernel.device_time += command.time.length();
        kernel.bytes += command.bytes;
    }
    std::vector<Nanoseconds> longest(profile.kernels.size(), -1);
    for (const Launches& launches : recording.launches) {
        const Index index = profile.host_lines[launches.line].kernel;
        if (index == none) continue;
        Kernel& kernel = profile.kernels[index];
        if (launches.slowest.time > kernel.slowest.time) kernel.slowest = launches.slowest;
        if (launches.device_time <= longest[index]) continue;
        longest[index] = launches.device_time;
        const Shape& shape = launches.shape;
        kernel.global_size.assign(shape.global.begin(), shape.global.begin() + shape.dimensions);
        kernel.group_size.assign(shape.group.begin(),
                                 shape.group.begin() + (shape.group[0] != 0 ? shape.dimensions : 0));
        kernel.local_memory = shape.local_memory;
        kernel.private_memory = shape.private_memory;
    }
}

/// A program's own helper, such as upload(), says little without its caller.
std::string label_of(const Place& place) {
    std::vector<Frame> frames = place.own_frames();
    if (frames.size() == 1) {
        if (const std::optional<Frame> caller = place.own_caller()) frames.push_back(*caller);
    }
    return frames_text(frames);
}

}  // namespace

void name_host_lines(Recording& recording, Report& report, const std::string& symbolizer) {
    Profile& profile = recording.profile;
    std::vector<Place*> places;
    places.reserve(profile.host_lines.size());
    for (HostLine& site : profile.host_lines) places.push_back(&site.place);
    add_debug_info(report, symbolizer, places);

    // Kernels are kept apart by device.
    std::vector<std::string> devices(profile.host_lines.size());
    for (const Launches& launches : recording.launches)
        devices[launches.line] = profile.queues[launches.queue].device;
    std::vector<HostLine> lines;
    std::vector<Index> line_of_site;
    std::map<std::array<std::string, 5>, Index> known;
    for (HostLine& site : profile.host_lines) {
        site.label = label_of(site.place);
        const std::string file = site.place.stack.empty() ? "" : site.place.own_frames().front().file;
        const auto [found, is_new] =
            known.try_emplace({site.function, site.command, site.label + file, devices[line_of_site.size()],
                               std::string(category_names[static_cast<std::size_t>(site.category)])},
                              lines.size());
        if (is_new) lines.push_back(std::move(site));
        line_of_site.push_back(found->second);
    }
    profile.host_lines = std::move(lines);
    for (Call& call : profile.calls) {
        if (call.line != none) call.line = line_of_site[call.line];
    }
    for (Launches& launches : recording.launches) launches.line = line_of_site[launches.line];
}

Profile summarise(Recording recording) {
    add_up_host_lines(recording);
    add_up_kernels(recording);
    const Breakdown breakdown(recording);
    Adviser adviser(recording, breakdown);
    for (const auto advise : {advise_on_objects, advise_on_transfers, advise_on_waits, advise_on_groups})
        advise(adviser);
    Profile& profile = recording.profile;
    profile.time = breakdown.totals();
    profile.duration = recording.length - profile.time[static_cast<std::size_t>(Category::profiler)];
    profile.commands_untimed =
        std::ranges::count_if(recording.traits, [](auto traits) { return !traits.is_timed; });
    profile.advice = std::move(adviser.given);
    return std::move(profile);
}

void rank_advice(Profile& profile) {
    std::ranges::stable_sort(profile.advice, std::greater(), &Advice::saving);
}

}  // namespace clarion::report::profile
