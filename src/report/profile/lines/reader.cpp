#include "report/profile/lines/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "report/origins.hpp"
#include "report/phrases.hpp"
#include "report/profile/lines/diagnosis.hpp"
#include "report/profile/lines/source_files.hpp"

namespace clarion::report::profile {

namespace {

std::string take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return std::string(line);
}

Line line_from(const LineCounts& counted, const FilePlace& place, double all_excess) {
    constexpr std::array spaces{"global", "local", "constant"};
    constexpr std::array accesses{"load", "store", "atomic"};
    const auto whole = [](double count) { return static_cast<std::uint64_t>(std::llround(count)); };
    const channel::lines::Counts& counts = counted.counts;
    Line line{.file = place.file,
              .number = place.number,
              .kernel_line = counted.line.number,
              .space = spaces.at(static_cast<std::size_t>(counted.space)),
              .access = accesses.at(static_cast<std::size_t>(counted.action)),
              .requests = whole(counts.requests),
              .ideal = whole(counts.ideal),
              .active_lanes = counts.lanes / counts.requests};
    (counted.space == channel::lines::Space::local ? line.passes : line.sectors) = whole(counts.actual);
    if (whole(counts.actual) == line.ideal) return line;
    line.cost = counts.excess() / all_excess;
    std::tie(line.cause, line.mend) = cause_and_mend(counted);
    return line;
}

/// Sorts the counts so that the accesses come first, each at the index of its line.
void add_lines(Kernel& kernel, std::vector<LineCounts>& counts, const Report& journal) {
    const SourceFiles files(counts, journal);
    std::ranges::stable_sort(counts, {}, [&](const LineCounts& counted) {
        const FilePlace place = files.place_of(counted.line);
        return std::tuple(!counted.is_access(), place.file, place.number, counted.space, counted.action);
    });
    double all_excess = 0;
    for (const LineCounts& counted : counts) all_excess += counted.is_access() ? counted.counts.excess() : 0;
    for (const LineCounts& counted : counts) {
        if (counted.is_access())
            kernel.lines.push_back(line_from(counted, files.place_of(counted.line), all_excess));
    }
    kernel.files = files.files();
}

/// The most device time first.
std::vector<Index> launch_places(const Profile& profile, Index kernel) {
    std::vector<Index> places;
    for (Index index = 0; index < profile.host_lines.size(); ++index) {
        if (profile.host_lines[index].kernel == kernel) places.push_back(index);
    }
    std::ranges::stable_sort(places, {}, [&](Index index) { return -profile.host_lines[index].device_time; });
    return places;
}

}  // namespace

void LineReader::read(const channel::LoggedEvent& event) {
    std::string_view text = event.text;
    if (const auto launched = event.as<channel::lines::Launched>()) {
        Sample& sample = samples_[launched->sample];
        sample.launches += launched->is_correction ? 0 : 1;
        sample.scale += launched->scale;
    } else if (const auto counted = event.as<channel::lines::Counted>()) {
        std::string file = take_line(text);
        samples_[counted->sample].sites.emplace_back(
            channel::SourceLine{std::move(file), counted->number, std::string(text), counted->source,
                                counted->offset},
            *counted);
    } else if (const auto sampled = event.as<channel::lines::Sampled>()) {
        Sample& sample = samples_[sampled->sample];
        sample.facts = *sampled;
        sample.kernel = take_line(text);
        sample.device = take_line(text);
        sample.left_out = text;
    }
}

KernelCounts LineReader::add_up(const Samples& samples) {
    KernelCounts kernel;
    using Key = std::tuple<std::string, int, std::string, channel::lines::Space, channel::lines::Action>;
    std::map<Key, LineCounts> lines;
    for (const Sample* sample : samples) {
        if (sample->facts.lanes == 0) continue;
        kernel.launches += sample->launches;
        kernel.instructions += sample->facts.instructions * sample->scale;
        kernel.is_on_gpu = sample->facts.is_on_gpu;
        for (const auto& [line, site] : sample->sites) {
            const Key key{line.file, line.number, line.text, site.space, site.action};
            LineCounts& sum = lines.try_emplace(key, LineCounts{line, site.space, site.action}).first->second;
            sum.counts.add(site.counts, sample->scale);
            if (const double excess = site.counts.excess() * sample->scale; excess > sum.worst_excess)
                std::tie(sum.worst_excess, sum.worst, sum.worst_sample) =
                    std::tuple(excess, site, sample->facts);
        }
    }
    for (auto& entry : lines) kernel.lines.push_back(std::move(entry.second));
    return kernel;
}

std::string LineReader::omissions_of(const Samples& samples, std::uint64_t launches) {
    std::map<std::string, std::uint64_t> uncounted;
    std::set<std::string> omissions;
    std::uint64_t seen = 0;
    for (const Sample* sample : samples) {
        seen += sample->launches;
        if (sample->facts.lanes == 0) {
            uncounted[sample->left_out] += sample->launches;
        } else if (!sample->left_out.empty()) {
            omissions.insert(sample->left_out);
        }
    }
    for (const auto& [reason, count] : uncounted) {
        omissions.insert(count >= std::max(seen, launches)
                             ? reason
                             : fmt::format("{} of its {} launches, where {}", grouped(count),
                                           grouped(std::max(seen, launches)), reason));
    }
    return fmt::to_string(fmt::join(omissions, "; "));
}

void LineReader::add_to(Profile& profile, const Report& journal) const {
    std::map<std::pair<std::string, std::string>, Samples> by_kernel;
    for (const auto& [id, sample] : samples_) {
        if (sample.launches > 0) by_kernel[{sample.kernel, sample.device}].push_back(&sample);
    }
    std::vector<KernelCounts> all(profile.kernels.size());
    std::vector<channel::SourceLine*> lines;
    for (Index index = 0; Kernel & kernel : profile.kernels) {
        const Samples& samples = by_kernel[{kernel.name, kernel.device}];
        KernelCounts& counts = all[index++] = add_up(samples);
        kernel.why_not_counted = omissions_of(samples, kernel.launches);
        for (LineCounts& counted : counts.lines) lines.push_back(&counted.line);
    }
    add_origins(journal, lines);

    // No saving is too short, since a small run on a laptop may stand for a long one.
    const Nanoseconds least_saving = profile.time[static_cast<std::size_t>(Category::kernels)] / 100;
    for (Index index = 0; index < profile.kernels.size(); ++index) {
        Kernel& kernel = profile.kernels[index];
        add_lines(kernel, all[index].lines, journal);
        for (Advice& advice : advice_on(kernel, all[index])) {
            if (advice.saving < least_saving) continue;
            advice.kernel = index;
            advice.places = launch_places(profile, index);
            profile.advice.push_back(std::move(advice));
        }
    }
}

}  // namespace clarion::report::profile
