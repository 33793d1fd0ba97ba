#include "session/capture.hpp"

#include <fmt/format.h>
#include <fnmatch.h>
#include <clarion/error.hpp>

#include "base/text.hpp"
#include "captured/writer.hpp"
#include "channel/capture_events.hpp"
#include "channel/environment.hpp"
#include "report/phrases.hpp"
#include "session/capture_folder.hpp"
#include "session/instrumenting.hpp"
#include "session/session.hpp"

namespace clarion::session {

namespace {

using Stage = channel::capture::Progress::Stage;

/// The last event of each launch, by its serial.
using Logged = std::map<std::uint64_t, std::pair<Stage, std::string>>;

Variables variables_for(const CaptureRequest& request, const CaptureFolder& folder,
                        const std::filesystem::path& run_folder) {
    Variables variables = instrumenting_variables(request.kernels, run_folder);
    variables[channel::variable::capture_folder] = folder.staging();
    variables[channel::variable::capture_limit] = std::to_string(request.most_bytes);
    variables[channel::variable::launches] =
        request.launches ? fmt::format("{} {}", request.launches->first, request.launches->second) : "";
    variables[channel::variable::dump_folder] = "";
    return variables;
}

captured::Manifest assemble(const Logged& logged) {
    captured::Manifest manifest;
    report::UncheckedLaunches unreached{.reason = "the program ended before it was seen to start"};
    for (const auto& [serial, event] : logged) {
        const auto& [stage, text] = event;
        if (stage == Stage::dropped) continue;
        if (stage == Stage::begun) {
            ++unreached.count;
            if (std::ranges::count(unreached.kernels, text) == 0) unreached.kernels.push_back(text);
            continue;
        }
        try {
            append(manifest, captured::parse_manifest(text));
        } catch (const Error& error) {
            manifest.omissions.push_back(fmt::format("a launch not captured, because {}", error.what()));
            continue;
        }
        if (stage == Stage::whole) continue;
        const captured::Launch& launch = manifest.launches.back();
        manifest.omissions.push_back(fmt::format(
            "launch {} of '{}' has its input but no results, because the program ended before it did",
            launch.number, launch.kernel));
    }
    if (unreached.count > 0) manifest.omissions.push_back(report::uncaptured_text(unreached));
    return manifest;
}

/// "'blur' (3 times), 'sum' (once)".
std::string launched_text(const std::map<std::string, std::uint64_t>& counts) {
    constexpr std::size_t most_named = 12;
    std::vector<std::string> parts;
    for (const auto& [kernel, count] : counts) {
        if (parts.size() == most_named)
            return fmt::format("{} and {} more", fmt::join(parts, ", "), counts.size() - most_named);
        parts.push_back(
            fmt::format("'{}' ({})", kernel, count == 1 ? "once" : report::grouped(count) + " times"));
    }
    return parts.empty() ? "no kernel" : fmt::to_string(fmt::join(parts, ", "));
}

/// A sentence for each pattern that chose nothing.
void add_unmatched(std::vector<std::string>& failures, const CaptureRequest& request,
                   const report::Report& journal) {
    const std::uint64_t first = request.launches ? request.launches->first : 1;
    for (const std::string& pattern :
         request.kernels.empty() ? std::vector<std::string>{"*"} : request.kernels) {
        if (std::ranges::any_of(journal.launch_counts, [&](const auto& kernel) {
                return kernel.second >= first && fnmatch(pattern.c_str(), kernel.first.c_str(), 0) == 0;
            }))
            continue;
        failures.push_back(fmt::format("there was no launch{}{}; the program launched {}",
                                       request.launches ? fmt::format(" {}", first) : "",
                                       request.kernels.empty() ? "" : fmt::format(" of '{}'", pattern),
                                       launched_text(journal.launch_counts)));
    }
}

std::vector<std::string> failures_in(const Results& run, const CaptureRequest& request) {
    std::vector<std::string> failures = run.journal.failures;
    if (!run.journal.saw_opencl) {
        failures.push_back("no OpenCL call was seen. " + hint_for_unseen_calls());
    } else {
        add_unmatched(failures, request, run.journal);
    }
    if (run.journal.calls_unchecked > 0)
        failures.push_back(base::count_of(run.journal.calls_unchecked, "OpenCL call") +
                           " could not be followed, so a launch may be missing; 'clarion check' may say why");
    if (run.ending.left_children)
        failures.emplace_back(
            "the program left processes running, and what they do from now is not captured");
    return failures;
}

}  // namespace

Capture capture(const CaptureRequest& request) {
    CaptureFolder folder(request.folder);
    Logged logged;
    const Results run = run_under(
        {.command = request.command,
         .tool = "capture",
         .variables = [&](const std::filesystem::path& own) { return variables_for(request, folder, own); },
         .read_event =
             [&](const channel::LoggedEvent& event) {
                 if (const auto progress = event.as<channel::capture::Progress>())
                     logged[progress->serial] = {progress->stage, std::string(event.text)};
             },
         .tell = request.tell});

    Capture capture{.manifest = assemble(logged),
                    .warnings = run.journal.warnings,
                    .program_status = run.ending.status()};
    capture.failures = capture.manifest.omissions;
    for (report::UncheckedLaunches launches : run.journal.unchecked) {
        capture.failures.push_back(report::uncaptured_text(launches));
        // The folder may be sent away, and a reason may name one of the sender's paths.
        if (const std::size_t slash = launches.reason.find('/'); slash != std::string::npos)
            launches.reason.replace(launches.reason.rfind(' ', slash) + 1, std::string::npos, "...");
        capture.manifest.omissions.push_back(report::uncaptured_text(launches));
    }
    std::ranges::move(failures_in(run, request), std::back_inserter(capture.failures));
    if (capture.manifest.launches.empty()) return capture;
    captured::finish(folder.staging(), capture.manifest);
    capture.bytes = folder.commit();
    return capture;
}

}  // namespace clarion::session
