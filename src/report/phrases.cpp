#include "report/phrases.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clarion::report {

namespace {

constexpr std::size_t most_kernel_names = 3;

std::string_view base_name(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

std::string frame_text(const Frame& frame) {
    if (frame.line != 0) return fmt::format("{}:{}", base_name(frame.file), frame.line);
    std::string address = fmt::format("{}+{:#x}", base_name(frame.module), frame.offset);
    if (frame.function.empty()) return address;
    // A stripped library gives only some exported symbol before the place, often a template of many lines.
    constexpr std::size_t longest_name = 100;
    return frame.function.size() > longest_name ? address
                                                : fmt::format("{} (near {})", address, frame.function);
}

/// "line 3", "line 3 of tile.h" or "line 3 (filter.cpp:41)".
std::string line_text(const channel::SourceLine& line) {
    std::string text = fmt::format("line {}", line.number);
    const std::string_view origin = base_name(line.origin_file);
    if (line.file.empty() && line.origin_line == line.number) return fmt::format("{} of {}", text, origin);
    if (!line.file.empty()) text += " of " + line.file;
    if (origin.empty() || (origin == base_name(line.file) && line.origin_line == line.number)) return text;
    return fmt::format("{} ({}:{})", text, origin, line.origin_line);
}

std::string launches_text(const UncheckedLaunches& launches) {
    std::string count = counted(launches.count, "launch", "launches");
    if (launches.kernels.empty()) return count;
    const auto named =
        std::span(launches.kernels).first(std::min(launches.kernels.size(), most_kernel_names));
    const std::size_t others = launches.kernels.size() - named.size();
    return fmt::format("{} of '{}'{}", count, fmt::join(named, "', '"),
                       others == 0 ? "" : " and " + counted(others, "other kernel", "other kernels"));
}

}  // namespace

std::string grouped(std::uint64_t number) {
    return fmt::to_string(fmt::group_digits(number));
}

std::string counted(std::uint64_t number, std::string_view one, std::string_view many) {
    return fmt::format("{} {}", grouped(number), number == 1 ? one : many);
}

std::string heading_of(const channel::Finding& finding) {
    std::string heading = finding.title;
    if (!finding.kernel.empty()) heading += fmt::format(" in kernel '{}'", finding.kernel);
    return finding.line.number == 0 ? heading : heading + ", " + line_text(finding.line);
}

std::string message_with_count(const channel::Finding& finding) {
    if (finding.count <= 1) return finding.message;
    return fmt::format("{}; {} more like it", finding.message, grouped(finding.count - 1));
}

std::string frames_text(std::span<const Frame> frames) {
    std::vector<std::string> parts;
    for (const Frame& frame : frames) parts.push_back(frame_text(frame));
    return fmt::to_string(fmt::join(parts, " from "));
}

std::string places_text(std::span<const Place> places) {
    std::vector<std::string> parts;
    for (const Place& place : places) {
        if (!place.stack.empty())
            parts.push_back(fmt::format("{} at {}", place.role, frames_text(place.own_frames())));
    }
    return fmt::to_string(fmt::join(parts, "; "));
}

std::string unchecked_text(const UncheckedLaunches& launches) {
    return launches.checks.empty()
               ? fmt::format("{} not checked, because {}", launches_text(launches), launches.reason)
               : fmt::format("{} not checked in {}: {}", launches.checks, launches_text(launches),
                             launches.reason);
}

std::string uncaptured_text(const UncheckedLaunches& launches) {
    return fmt::format("{} not captured, because {}", launches_text(launches), launches.reason);
}

}  // namespace clarion::report
