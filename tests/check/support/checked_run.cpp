#include "check/support/checked_run.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <ostream>

namespace clarion::test {

namespace {

using nlohmann::json;

template <class Value>
void read_field(const json& object, const char* key, Value& value) {
    if (!object.at(key).is_null()) object.at(key).get_to(value);
}

ReportedPlace place_from(const json& object) {
    ReportedPlace place;
    read_field(object, "role", place.role);
    read_field(object, "file", place.file);
    read_field(object, "line", place.line);
    read_field(object, "function", place.function);
    read_field(object, "module", place.module);
    return place;
}

std::vector<Reported> reported_from(const json& list) {
    std::vector<Reported> all;
    for (const json& object : list) {
        Reported& reported = all.emplace_back();
        read_field(object, "kind", reported.kind);
        read_field(object, "title", reported.title);
        read_field(object, "kernel", reported.kernel);
        read_field(object, "file", reported.file);
        read_field(object, "line", reported.line);
        read_field(object, "source", reported.source);
        read_field(object, "count", reported.count);
        read_field(object, "message", reported.message);
        read_field(object, "log", reported.log);
        for (const json& place : object.at("places")) reported.places.push_back(place_from(place));
        std::ranges::move(reported_from(object.at("related")), std::back_inserter(all));
    }
    return all;
}

}  // namespace

CheckedRun run_checked(const std::vector<std::string>& command, const std::vector<std::string>& environment,
                       const std::vector<std::string>& options) {
    const TempDir folder;
    const auto report_file = folder / "report.json";
    std::vector<std::string> words{built_program("clarion"), "check", "--json", report_file};
    words.insert(words.end(), options.begin(), options.end());
    words.emplace_back("--");
    words.insert(words.end(), command.begin(), command.end());

    CheckedRun run{run_process(words, environment)};
    if (!std::filesystem::exists(report_file)) return run;
    run.json = read_text(report_file);
    const json report = json::parse(run.json);
    run.findings = reported_from(report.at("findings"));
    run.notes = reported_from(report.at("notes"));
    run.suppressed = reported_from(report.at("suppressed"));
    read_field(report, "launches_checked", run.launches_checked);
    read_field(report, "launches_unchecked", run.launches_unchecked);
    read_field(report, "program_status", run.program_status);
    for (const json& launches : report.at("unchecked"))
        run.unchecked_reasons.push_back(launches.at("reason"));
    return run;
}

std::ostream& operator<<(std::ostream& stream, const ReportedPlace& place) {
    return stream << place.role << " at " << place.file << ':' << place.line << " (" << place.function << ')';
}

std::ostream& operator<<(std::ostream& stream, const Reported& reported) {
    return stream << reported.kind << " in '" << reported.kernel << "', line " << reported.line << ", "
                  << reported.count << " times: " << reported.title << ": " << reported.message;
}

}  // namespace clarion::test
