#include "cli/common/checking.hpp"

#include <algorithm>

#include "checks/registry.hpp"
#include "cli/common/console.hpp"

namespace clarion::cli {

namespace {

/// A failure here must not cost the text, or the status that findings give.
void write_report(report::Report& report, const std::string& text, OutputFile& file) {
    try {
        file.write(text);
        file.commit();
    } catch (const Error& error) {
        report.failures.emplace_back(error.what());
    }
}

}  // namespace

std::vector<Option> check_options(session::CheckRequest& request) {
    std::vector<Option> options;
    for (const checks::Row& check : checks::rows) {
        const std::string name(check.name);
        if (check.flag_help.empty()) continue;
        options.push_back({"--" + name, "", std::string(check.flag_help),
                           [&request, name](const std::string&) { request.flags.insert(name); }});
    }
    std::ranges::sort(options, {}, &Option::names);
    options.push_back({"--all", "", "Turn every check on",
                       [&request](const std::string&) { request.flags = session::check_flags(); }});
    options.push_back(flag("--allow-unchecked", "Do not fail because a launch or a check was left out",
                           request.allows_unchecked));
    return options;
}

int check_and_report(session::CheckRequest request, OutputFile* json, OutputFile* sarif) {
    request.tell = tell;
    report::Report report = session::check(request);
    if (sarif != nullptr) write_report(report, to_sarif(report, std::filesystem::current_path()), *sarif);
    if (json != nullptr) write_report(report, to_json(report), *json);
    print_painted(to_text(report, wants_colour()));
    return report.exit_status();
}

}  // namespace clarion::cli
