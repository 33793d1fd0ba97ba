#include "report/profile/lines/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "report/phrases.hpp"
#include "report/profile/lines/source_files.hpp"

namespace clarion::report::profile {

namespace {

using channel::lines::Action;
using channel::lines::Space;

// Roughly the cycles that each takes of a GPU's compute unit. A sector that is needed has to come from
// memory, where an excess one is often in a cache.
constexpr double cycles_of_sector = 2;
constexpr double cycles_of_excess_sector = 1;
constexpr double cycles_of_pass = 1;
constexpr double cycles_of_instruction = 0.25;

/// Of a kernel's cycles. The model is too rough to tell less from nothing.
constexpr double least_share = 0.1;

constexpr std::string_view uncoalesced = "uncoalesced";
constexpr std::string_view bank_conflict = "bank-conflict";
constexpr std::string_view divergence = "divergence";

std::string_view advice_kind_of(const LineCounts& line) {
    return !line.is_access() ? divergence : line.space == Space::local ? bank_conflict : uncoalesced;
}

double excess_cycles_of(const LineCounts& line) {
    return line.counts.excess() * (!line.is_access()            ? cycles_of_instruction
                                   : line.space == Space::local ? cycles_of_pass
                                                                : cycles_of_excess_sector);
}

double cycles_of(const KernelCounts& kernel) {
    double cycles = kernel.instructions * cycles_of_instruction;
    for (const LineCounts& line : kernel.lines) {
        if (line.is_access())
            cycles += excess_cycles_of(line) +
                      line.counts.ideal * (line.space == Space::local ? cycles_of_pass : cycles_of_sector);
    }
    return cycles;
}

/// Whether the excess is more than well-written code has too. Good accesses beside a bad one do not excuse
/// it.
bool can_be_mended(const LineCounts& line) {
    const channel::lines::Counts& counts = line.worst.counts;
    if (!line.is_access()) return counts.actual > 1.25 * counts.ideal;
    if (counts.actual < 1.75 * counts.ideal) return false;
    const bool is_scattered = line.worst.stride == 0;
    // 32 words that fall at random, as in a histogram, take 3.5 passes however they are laid out.
    if (line.space == Space::local) return !is_scattered || counts.actual > 5 * counts.ideal;
    // A request that starts within a sector takes one more.
    return counts.excess() > 1.5 * counts.requests && (!is_scattered || line.action != Action::atomic);
}

std::string waste_of(const LineCounts& line) {
    const channel::lines::Counts& counts = line.counts;
    const double times = counts.actual / counts.ideal;
    if (!line.is_access()) {
        return fmt::format(
            "runs with {:.1f} of {} lanes active, and so takes {:.1f} times the instructions that it needs",
            counts.lanes / counts.requests, line.worst_sample.lanes, times);
    }
    constexpr std::array verbs{"loads", "stores", "makes atomic accesses"};
    return fmt::format("{} with {:.1f} times the {} that it needs",
                       verbs.at(static_cast<std::size_t>(line.action)), times,
                       line.space == Space::local ? "passes of local memory" : "sectors");
}

Advice advice_for(const Kernel& kernel, const LineCounts& worst, std::size_t other_lines, double share,
                  bool is_on_gpu) {
    const auto [cause, mend] = cause_and_mend(worst);
    std::string message =
        fmt::format("{} of '{}' {}: {}", line_label(worst.line), kernel.name, waste_of(worst), cause);
    if (other_lines > 0)
        message += fmt::format("; {} like it", counted(other_lines, "more line is", "more lines are"));
    if (!is_on_gpu) {
        message += fmt::format(
            ". The saving is what a GPU would gain, {:.0f}% of the kernel's time; on a CPU the fix "
            "may gain nothing, or lose",
            100 * share);
    }
    return {.kind = std::string(advice_kind_of(worst)), .message = std::move(message), .mend = mend};
}

}  // namespace

std::pair<std::string, std::string> cause_and_mend(const LineCounts& line) {
    if (line.action == Action::loop) {
        return {"neighbouring work-items run different numbers of iterations",
                "give neighbouring work-items equal shares of the work, or have a whole group share each "
                "long job"};
    }
    if (line.action == Action::branch) {
        return {"neighbouring work-items take different paths",
                "renumber the work-items, or sort the data, so that those which take one path follow one "
                "another"};
    }
    const std::uint64_t stride = std::abs(line.worst.stride);
    const bool is_local = line.space == Space::local;
    if (stride == 0) {
        return {
            "neighbouring work-items use scattered addresses",
            is_local
                ? "lay the array out so that a warp's words differ in their index modulo 32"
                : "sort the indices or the data, so that neighbouring work-items use neighbouring elements"};
    }
    const std::uint32_t width = line.worst_sample.group_width;
    const std::uint32_t lanes = line.worst_sample.lanes;
    const bool is_dense = stride <= line.worst.size;
    if (is_dense && width < lanes && width < line.worst_sample.group_size) {
        return {fmt::format("a warp spans several rows, since its group is only {} wide",
                            counted(width, "work-item", "work-items")),
                fmt::format("make the groups {} wide in x", lanes)};
    }
    if (is_dense && is_local)
        return {"a warp's elements lie in several rows, which share banks",
                "pad each row of the local array"};
    if (is_dense) {
        return {"a warp's elements start part of the way into a block, or have gaps",
                "start each row of the data at a multiple of 32 bytes"};
    }
    std::string cause = fmt::format("neighbouring work-items are {} apart", counted(stride, "byte", "bytes"));
    constexpr std::uint64_t longest_element = 64;
    if (is_local) {
        return {cause, stride >= longest_element
                           ? "pad each row of the local array by one element"
                           : "give neighbouring work-items neighbouring words, or skip one word in every 32"};
    }
    if (stride < longest_element) {
        return {
            cause,
            "keep each field or channel in an array of its own, or have one access take the whole element"};
    }
    return {cause,
            "let get_global_id(0) step along the array's last index: swap the indices, transpose the array, "
            "or go through a tile of local memory"};
}

std::vector<Advice> advice_on(const Kernel& kernel, const KernelCounts& counts) {
    std::map<std::string_view, std::vector<const LineCounts*>> by_kind;
    for (const LineCounts& line : counts.lines) {
        if (can_be_mended(line)) by_kind[advice_kind_of(line)].push_back(&line);
    }
    const double counted_time = static_cast<double>(kernel.device_time) *
                                static_cast<double>(counts.launches) /
                                static_cast<double>(std::max(kernel.launches, counts.launches));
    std::vector<Advice> all;
    for (const auto& [kind, lines] : by_kind) {
        double excess = 0;
        std::set<std::string> labels;
        for (const LineCounts* line : lines) {
            excess += excess_cycles_of(*line);
            labels.insert(line_label(line->line));
        }
        const double share = excess / cycles_of(counts);
        if (share < least_share) continue;
        const LineCounts* worst =
            std::ranges::max(lines, {}, [](const LineCounts* line) { return excess_cycles_of(*line); });
        Advice& advice =
            all.emplace_back(advice_for(kernel, *worst, labels.size() - 1, share, counts.is_on_gpu));
        advice.saving = std::llround(share * counted_time);
        if (worst->is_access()) advice.line = static_cast<Index>(worst - counts.lines.data());
    }
    return all;
}

bool is_advice_on_lines(const Advice& advice) {
    return advice.kind == uncoalesced || advice.kind == bank_conflict || advice.kind == divergence;
}

}  // namespace clarion::report::profile
