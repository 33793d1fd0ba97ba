#include <fmt/core.h>

#include <limits>
#include <set>

#include "base/text.hpp"
#include "cli/common/command.hpp"
#include "cli/common/console.hpp"
#include "cli/common/line_options.hpp"
#include "report/phrases.hpp"
#include "report/profile/units.hpp"
#include "session/capture.hpp"

namespace clarion::cli {

namespace {

/// "3", "3-7", or "3-" for all from the third.
std::pair<std::uint64_t, std::uint64_t> launch_range(const std::string& text) {
    const std::vector<std::string> ends = base::fields(text, '-');
    const auto first = base::whole_text_as<std::uint64_t>(ends.front());
    const auto last = ends.back().empty() ? std::numeric_limits<std::uint64_t>::max()
                                          : base::whole_text_as<std::uint64_t>(ends.back()).value_or(0);
    if (ends.size() > 2 || !first || *first == 0 || last < *first)
        reject("a number from 1, or a range such as 3-7 or 3-", text);
    return {*first, last};
}

/// "500M".
std::uint64_t size_in_bytes(const std::string& text) {
    const std::size_t unit = text.empty() ? std::string::npos : std::string_view("KMGT").find(text.back());
    const auto number = base::whole_text_as<std::uint64_t>(text.substr(0, text.size() - 1));
    if (unit == std::string::npos || !number || *number == 0 || *number >= (1U << 23U))
        reject("a whole number and K, M, G or T, such as 500M", text);
    return *number << (10 * (unit + 1));
}

class Capturer final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"Run any OpenCL program, and keep some of its launches for 'clarion replay'",
                {"clarion capture -o launches -- clarion demo square"},
                "A capture holds the kernels' source and data."};
    }

    [[nodiscard]] std::vector<Option> options() override {
        Option output = folder_option("-o,--output", "A new or empty folder", text_into(request_.folder));
        output.required = true;
        return {output,
                kernel_option("Take only the kernels of this name; may be repeated", request_.kernels),
                {"--launches", "FIRST-LAST", "Which of each kernel's launches, from 1 (default: the first)",
                 [this](const std::string& text) { request_.launches = launch_range(text); }},
                {"--max-size", "SIZE", "Take no more once the folder would outgrow this (default: 8G)",
                 [this](const std::string& text) { request_.most_bytes = size_in_bytes(text); }},
                program_option(request_.command)};
    }

    void run() override {
        if (request_.command.empty())
            throw UsageError("name a program to capture, as in 'clarion capture -o launches -- ./app'");
        request_.tell = tell;
        const session::Capture capture = session::capture(request_);
        for (const std::string& warning : capture.warnings) tell(warning);
        for (const std::string& failure : capture.failures) tell(failure);
        tell(summary_of(capture));
        exit_status =
            capture.failures.empty() && !capture.manifest.launches.empty() ? capture.program_status : 1;
    }

private:
    [[nodiscard]] std::string summary_of(const session::Capture& capture) const {
        const std::vector<captured::Launch>& launches = capture.manifest.launches;
        if (launches.empty()) return "nothing was captured";
        std::set<std::pair<std::string, std::size_t>> kernels;
        for (const captured::Launch& launch : launches) kernels.emplace(launch.kernel, launch.program);
        return fmt::format("captured {} of {} in '{}' ({})",
                           report::counted(launches.size(), "launch", "launches"),
                           base::count_of(kernels.size(), "kernel"), request_.folder.string(),
                           report::profile::size_text(capture.bytes));
    }

    session::CaptureRequest request_;
};

}  // namespace

std::unique_ptr<Command> capture_command() {
    return std::make_unique<Capturer>();
}

}  // namespace clarion::cli
