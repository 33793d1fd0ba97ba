#include "report/capture_command.hpp"
#include "report/json.hpp"

namespace clarion::report {

namespace {

constexpr int json_version = 1;

Json frame_json(const Frame& frame) {
    return {{"file", or_null(frame.file)},
            {"line", or_null(frame.line)},
            {"function", or_null(frame.function)},
            {"module", or_null(frame.module)},
            {"offset", frame.offset}};
}

Json origin_json(const channel::SourceLine& line) {
    return line.origin_line == 0 ? Json() : Json{{"file", line.origin_file}, {"line", line.origin_line}};
}

Json places_json(const std::vector<Place>& places) {
    Json list = Json::array();
    for (const Place& place : places) {
        if (!place.stack.empty()) list.push_back(place_json(place));
    }
    return list;
}

Json sites_json(const std::vector<Site>& sites, std::span<const std::string> program) {
    Json list = Json::array();
    for (const Site& site : sites) {
        const channel::Finding& finding = site.finding;
        list.push_back({{"kind", finding.kind},
                        {"kernel", or_null(finding.kernel)},
                        {"line", or_null(finding.line.number)},
                        {"count", finding.count},
                        {"title", finding.title},
                        {"message", finding.message},
                        {"file", or_null(finding.line.file)},
                        {"source", or_null(finding.line.text)},
                        {"origin", origin_json(finding.line)},
                        {"other_line", or_null(finding.other_line.number)},
                        {"other_file", or_null(finding.other_line.file)},
                        {"other_source", or_null(finding.other_line.text)},
                        {"other_origin", origin_json(finding.other_line)},
                        {"log", or_null(finding.log)},
                        {"places", places_json(site.places)},
                        {"launch", or_null(finding.launch)},
                        {"capture", or_null(capture_command(finding.kernel, finding.launch, program))},
                        {"related", sites_json(site.related, program)}});
    }
    return list;
}

}  // namespace

Json place_json(const Place& place) {
    Json entry{{"role", place.role}};
    entry.update(frame_json(place.stack.empty() ? Frame{} : place.own_frames().front()));
    entry["stack"] = Json::array();
    for (const Frame& frame : place.stack) entry["stack"].push_back(frame_json(frame));
    return entry;
}

std::string to_json(const Report& report) {
    Json unchecked = Json::array();
    for (const UncheckedLaunches& launches : report.unchecked) {
        unchecked.push_back({{"reason", launches.reason},
                             {"count", launches.count},
                             {"kernels", launches.kernels},
                             {"checks", or_null(launches.checks)}});
    }
    const Json json{{"version", json_version},
                    {"exit_status", report.exit_status()},
                    {"program_status", report.program_status},
                    {"launches_checked", report.launches_checked},
                    {"launches_unchecked", report.launches_unchecked},
                    {"launches_skipped", report.launches_skipped},
                    {"checks_off", report.checks_off},
                    {"unchecked", unchecked},
                    {"findings", sites_json(report.findings, report.command_line)},
                    {"notes", sites_json(report.notes, report.command_line)},
                    {"suppressed", sites_json(report.suppressed, report.command_line)},
                    {"unused_suppressions", report.unused_rules},
                    {"failures", report.failures},
                    {"warnings", report.warnings}};
    return text_of(json);
}

}  // namespace clarion::report
