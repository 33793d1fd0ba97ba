#include "session/profile.hpp"

#include <fmt/format.h>

#include "base/installation.hpp"
#include "base/text.hpp"
#include "channel/clock.hpp"
#include "channel/environment.hpp"
#include "report/profile/lines/reader.hpp"
#include "report/profile/recorder.hpp"
#include "report/profile/summary.hpp"
#include "session/session.hpp"

namespace clarion::session {

namespace {

std::vector<std::string> gaps_in(const Results& run, std::uint64_t missing) {
    std::vector<std::string> gaps;
    if (!run.journal.saw_opencl) gaps.push_back("no OpenCL call was seen. " + hint_for_unseen_calls());
    if (missing > 0) {
        gaps.push_back(
            fmt::format("the report lacks {} that failed, had not ended, or went through an extension",
                        base::count_of(missing, "command")));
    }
    if (run.journal.calls_unchecked > 0)
        gaps.push_back(base::count_of(run.journal.calls_unchecked, "OpenCL call") + " could not be followed");
    if (run.ending.left_children)
        gaps.emplace_back("the program left processes running, and what they do from now is not timed");
    gaps.insert(gaps.end(), run.journal.failures.begin(), run.journal.failures.end());
    gaps.insert(gaps.end(), run.journal.warnings.begin(), run.journal.warnings.end());
    return gaps;
}

}  // namespace

report::profile::Profile profile(const ProfileRequest& request) {
    using namespace report::profile;
    std::unique_ptr<Recorder> recorder;
    LineReader lines;
    Results run = run_under({.command = request.command,
                             .tool = "profile",
                             .variables =
                                 [&](const std::filesystem::path& folder) {
                                     Variables variables = variables_for(request.lines, folder);
                                     variables[channel::variable::stride] = request.times_all ? "1" : "";
                                     return variables;
                                 },
                             .starting = [&] { recorder = make_recorder(channel::now()); },
                             .read_event =
                                 [&](const channel::LoggedEvent& event) {
                                     recorder->read(event);
                                     lines.read(event);
                                 },
                             .tell = request.tell});
    Recording recording = recorder->finish(run.ending.time);
    const std::uint64_t missing = recording.missing;
    name_host_lines(recording, run.journal, base::parts_folder() / "check_lines");
    Profile profile = summarise(std::move(recording));
    lines.add_to(profile, run.journal);
    rank_advice(profile);
    profile.command_line = request.command;
    profile.program_status = run.ending.status();
    profile.warnings = gaps_in(run, missing);
    if (!request.lines.kernels.empty() && !lines.saw_launches())
        profile.warnings.push_back(
            fmt::format("no launch matched --kernel '{}'", fmt::join(request.lines.kernels, "' or '")));
    return profile;
}

}  // namespace clarion::session
