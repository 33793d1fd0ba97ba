#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "channel/finding.hpp"

namespace clarion::report {

/// A call in the host program. A function that was inlined is a frame of its own. Python's have no module.
struct Frame {
    std::string module;
    std::uint64_t offset = 0;  ///< Of the call, as an address in the module's file.
    std::string function;      ///< Empty where it is not known, as is the file.
    std::string file;
    int line = 0;
};

struct Place {
    std::string role;
    std::vector<Frame> stack;  ///< Innermost first.

    /// The user's own line, and if that is in a header or an installed Python package, the line outside those
    /// that led to it. Without debug information, the first frame outside OpenCL's and the system's
    /// libraries.
    [[nodiscard]] std::vector<Frame> own_frames() const;

    /// The next line of the user's, outside the first.
    [[nodiscard]] std::optional<Frame> own_caller() const;
};

struct Site {
    channel::Finding finding;
    std::string variant;
    std::vector<Place> places;
    std::vector<Site> related;  ///< Further sites of the same cause.
};

struct UncheckedLaunches {
    std::string reason;
    std::uint64_t count = 0;
    std::vector<std::string> kernels;
    std::string checks;  ///< Those that were left out; empty for all.
};

/// A text that the program handed to OpenCL, with what may lead to the file that held it.
struct GivenSource {
    std::string text;
    Place given;
    std::string working_directory;
    std::vector<std::string> arguments;
};

/// All that one run of `clarion check` learnt.
struct Report {
    static constexpr int status_with_findings = 66;

    std::vector<Site> findings;
    std::vector<Site> notes;
    std::vector<Site> suppressed;
    std::vector<std::string> unused_rules;  ///< "FILE:LINE"
    /// Those that the sites have lines of, by SourceLine::source, once for each call that gave them.
    std::map<std::uint64_t, std::vector<GivenSource>> sources;

    bool saw_opencl = false;
    std::uint64_t launches_checked = 0;
    std::uint64_t launches_unchecked = 0;  ///< Wholly or in part.
    std::uint64_t launches_skipped = 0;    ///< Left out at the user's wish.
    std::uint64_t calls_unchecked = 0;
    std::vector<UncheckedLaunches> unchecked;
    std::map<std::string, std::uint64_t> launch_counts;  ///< By the kernel's name.

    /// The program and its arguments, for the commands that capture a finding's launch. Empty for none.
    std::vector<std::string> command_line;

    std::vector<std::string> checks_off;  ///< Their flags, without dashes.

    int program_status = 0;
    int program_signal = 0;             ///< That ended the program, or 0.
    std::vector<std::string> failures;  ///< Why the run cannot count as clean, even with no finding.
    std::vector<std::string> warnings;  ///< These leave the exit status as it is.

    [[nodiscard]] int exit_status() const;
};

std::string to_text(const Report& report, bool in_colour);
std::string to_json(const Report& report);

/// SARIF 2.1.0. Files under `root` are given relative to it.
std::string to_sarif(const Report& report, const std::filesystem::path& root);

}  // namespace clarion::report
