#include "session/check.hpp"

#include <fmt/format.h>
#include <clarion/error.hpp>

#include "base/files.hpp"
#include "base/installation.hpp"
#include "base/text.hpp"
#include "channel/environment.hpp"
#include "checks/registry.hpp"
#include "report/debug_info.hpp"
#include "report/merge.hpp"
#include "session/instrumenting.hpp"
#include "session/session.hpp"

namespace clarion::session {

namespace {

std::filesystem::path made_folder(const std::filesystem::path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error)
        throw Error(fmt::format("cannot create the folder '{}': {}", folder.string(), error.message()));
    return std::filesystem::absolute(folder);
}

Variables variables_for(const CheckRequest& request, const std::filesystem::path& run_folder) {
    Variables variables = instrumenting_variables(request.kernels, run_folder);
    variables[channel::variable::flags] = fmt::to_string(fmt::join(request.flags, ","));
    variables[channel::variable::dump_folder] =
        request.dump_folder.empty() ? "" : made_folder(request.dump_folder);
    return variables;
}

void add_children_left(report::Report& report, bool allows_unchecked) {
    const std::string left = "the program left processes running, and what they do from now is not checked";
    if (allows_unchecked) {
        report.warnings.push_back(left);
    } else {
        report.failures.push_back(left + "; --allow-unchecked accepts that");
    }
}

/// Silence must not pass for a clean result.
void add_blind_spots(report::Report& report, const CheckRequest& request) {
    if (!std::filesystem::exists(rewriter_file())) {
        report.warnings.emplace_back(
            "checks inside kernels need Clang, and Clarion was built without it; install libclang-N-dev, "
            "libclang-cppN-dev and llvm-N-dev for an N from 16 to 22, and configure with "
            "-DCLARION_WITH_CLANG=ON");
    }
    const bool has_no_match =
        !request.kernels.empty() && report.launches_checked + report.launches_unchecked == 0;
    if (!report.saw_opencl && request.allows_empty) {
        report.warnings.emplace_back("no OpenCL call was seen, so nothing was checked");
    } else if (!report.saw_opencl) {
        report.failures.push_back(
            "no OpenCL call was seen, so nothing was checked; --allow-empty accepts that. " +
            hint_for_unseen_calls());
    } else if (has_no_match && !request.allows_empty) {
        report.failures.push_back(
            fmt::format("no launch matched --kernel '{}'", fmt::join(request.kernels, "' or '")));
    } else if (!request.allows_unchecked && (report.launches_unchecked > 0 || report.calls_unchecked > 0)) {
        report.failures.emplace_back(
            "not everything was checked, so the run does not count as clean; --allow-unchecked accepts that");
    }
}

/// Under `clarion run --check` the host's code is the command's own, and no place in it helps the user.
void drop_own_places(std::vector<report::Site>& sites) {
    const std::string command = std::filesystem::canonical("/proc/self/exe");
    for (report::Site& site : sites) {
        std::erase_if(site.places, [&](const report::Place& place) {
            return !place.stack.empty() && place.stack.front().module == command;
        });
    }
}

}  // namespace

report::Report check(const CheckRequest& request) {
    auto [ending, report] = run_under(
        {.command = request.command,
         .tool = "check",
         .variables = [&](const std::filesystem::path& folder) { return variables_for(request, folder); },
         .tell = request.tell});
    report.program_signal = ending.signal;
    if (ending.left_children) add_children_left(report, request.allows_unchecked);
    if (report.failures.empty()) add_blind_spots(report, request);
    add_debug_info(report, base::parts_folder() / "check_lines");
    apply_withdrawals(report);
    suppress(report, request.suppressions);
    for (auto* sites : {&report.findings, &report.notes, &report.suppressed}) merge_same_sites(*sites);
    for (auto* sites : {&report.findings, &report.notes}) drop_own_places(*sites);
    merge_same_causes(report.findings);
    for (const std::string& flag : check_flags()) {
        if (!request.flags.contains(flag)) report.checks_off.push_back(flag);
    }
    if (request.suggests_capture) report.command_line = request.command;
    return std::move(report);
}

std::set<std::string> check_flags() {
    std::set<std::string> flags;
    for (const checks::Row& row : checks::rows) {
        if (!row.flag_help.empty()) flags.emplace(row.name);
    }
    return flags;
}

std::vector<report::Suppression> read_suppressions(const std::filesystem::path& file) {
    constexpr std::size_t longest = std::size_t{16} << 20;
    std::string kinds = "unfinished-launch ";
    for (const checks::Row& row : checks::rows) kinds.append(row.kinds).push_back(' ');
    return report::parse_suppressions(base::read_file(file, longest), file.string(), base::split(kinds, " "));
}

}  // namespace clarion::session
