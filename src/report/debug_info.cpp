#include "report/debug_info.hpp"

#include <fmt/core.h>

#include <charconv>
#include <filesystem>
#include <map>
#include <optional>
#include <sstream>

#include "base/process.hpp"
#include "report/origins.hpp"

namespace clarion::report {

namespace {

/// For each offset in one module, the function that holds it and those that it was inlined into.
using FramesByOffset = std::map<std::uint64_t, std::vector<Frame>>;

/// `location` is "FILE:LINE", perhaps with a remark behind it. What is not known is a question mark or 0.
Frame named(Frame frame, const std::string& function, const std::string& location) {
    if (function != "??") frame.function = function;
    const std::size_t colon = location.rfind(':');
    if (colon == std::string::npos) return frame;
    std::from_chars(location.data() + colon + 1, location.data() + location.size(), frame.line);
    if (frame.line != 0) frame.file = std::filesystem::path(location.substr(0, colon)).lexically_normal();
    return frame;
}

/// False where there is neither Clarion's own tool nor addr2line.
bool look_up(const std::string& own_tool, const std::string& module, FramesByOffset& frames) {
    const auto run = [&](std::vector<std::string> command) -> std::optional<std::string> {
        for (const auto& entry : frames) command.push_back(fmt::format("{:#x}", entry.first));
        try {
            return base::output_of({command}).out;
        } catch (const std::system_error&) {
            return std::nullopt;
        }
    };
    std::optional<std::string> output = run({own_tool, module});
    if (!output)
        output =
            run({"addr2line", "--addresses", "--functions", "--inlines", "--demangle", "--exe=" + module});
    if (!output) return false;

    // Each address is followed by pairs of lines: a function, then its location.
    std::istringstream lines(*output);
    std::uint64_t offset = 0;
    for (std::string line, location; std::getline(lines, line);) {
        if (line.starts_with("0x")) {
            std::from_chars(line.data() + 2, line.data() + line.size(), offset, 16);
        } else if (std::getline(lines, location)) {
            frames[offset].push_back(named({module, offset}, line, location));
        }
    }
    return true;
}

std::vector<Place*> places_in(Report& report) {
    std::vector<Place*> places;
    for (std::vector<Site>* sites : {&report.findings, &report.notes}) {
        for (Site& site : *sites) {
            for (Place& place : site.places) places.push_back(&place);
        }
    }
    for (auto& [checksum, sources] : report.sources) {
        for (GivenSource& source : sources) places.push_back(&source.given);
    }
    return places;
}

void name_frames(Report& report, const std::string& own_tool, std::span<Place* const> others) {
    std::vector<Place*> places = places_in(report);
    places.insert(places.end(), others.begin(), others.end());
    std::map<std::string, FramesByOffset> modules;
    for (const Place* place : places) {
        for (const Frame& frame : place->stack) {
            if (!frame.module.empty()) modules[frame.module].try_emplace(frame.offset);
        }
    }
    for (auto& [module, frames] : modules) {
        if (look_up(own_tool, module, frames)) continue;
        report.warnings.emplace_back("host files and lines need addr2line; install binutils");
        return;
    }
    for (Place* place : places) {
        std::vector<Frame> stack;
        for (const Frame& frame : place->stack) {
            const std::vector<Frame>& found = modules[frame.module][frame.offset];
            stack.insert(stack.end(), found.begin(), found.end());
            if (found.empty()) stack.push_back(frame);
        }
        place->stack = std::move(stack);
    }
}

}  // namespace

void add_debug_info(Report& report, const std::string& own_tool, std::span<Place* const> others) {
    name_frames(report, own_tool, others);
    add_origins(report);
}

}  // namespace clarion::report
