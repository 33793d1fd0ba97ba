#include "check/report/debug_info.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <filesystem>
#include <map>
#include <optional>
#include <sstream>

#include "check/report/c_strings.hpp"

namespace clarion::check {

namespace {

/// For each offset in one module, the function that holds it and those that it was inlined into.
using FramesByOffset = std::map<std::uint64_t, std::vector<Frame>>;

/// Nothing where the command cannot be started.
std::optional<std::string> output_of(const std::vector<std::string>& command) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return std::nullopt;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child = 0;
    const int error =
        posix_spawnp(&child, command[0].c_str(), &files, nullptr, c_strings(command).data(), environ);
    posix_spawn_file_actions_destroy(&files);
    close(ends[1]);

    std::string output;
    std::array<char, 4096> block{};
    for (ssize_t size = 0; (size = read(ends[0], block.data(), block.size())) > 0;)
        output.append(block.data(), size);
    close(ends[0]);
    if (error != 0) return std::nullopt;
    waitpid(child, nullptr, 0);
    return output;
}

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
    const auto run = [&](std::vector<std::string> command) {
        for (const auto& entry : frames) command.push_back(fmt::format("{:#x}", entry.first));
        return output_of(command);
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
    return places;
}

}  // namespace

void add_debug_info(Report& report, const std::string& own_tool) {
    const std::vector<Place*> places = places_in(report);
    std::map<std::string, FramesByOffset> modules;
    for (const Place* place : places) {
        for (const Frame& frame : place->stack) modules[frame.module].try_emplace(frame.offset);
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

}  // namespace clarion::check
