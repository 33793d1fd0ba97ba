#include <fmt/core.h>

#include <cctype>
#include <set>

#include "report/json.hpp"
#include "report/phrases.hpp"

namespace clarion::report {

namespace {

using Path = std::filesystem::path;

/// In a message, braces make placeholders and brackets make links.
Json sarif_message(std::string_view words) {
    std::string text;
    for (const char letter : words) {
        if (letter == '{' || letter == '}') text += letter;
        if (letter == '[' || letter == ']') text += '\\';
        text += letter;
    }
    return {{"text", text}};
}

std::string percent_encoded(std::string_view path) {
    std::string encoded;
    for (const unsigned char byte : path) {
        const bool is_plain =
            (byte < 0x80 && std::isalnum(byte) != 0) ||
            std::string_view("/-._~").find(static_cast<char>(byte)) != std::string_view::npos;
        encoded += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
    }
    return encoded;
}

class SarifRun {
public:
    explicit SarifRun(Path root) : root_(std::move(root)) {}

    Json& add_result(const Site& site, std::string_view level) {
        const channel::Finding& finding = site.finding;
        kinds_.insert(finding.kind);
        Json all = Json::array();
        add_line(all, finding.line, finding.title);
        add_places(all, site.places);
        add_line(all, finding.other_line, "the other line involved");
        for (const Site& other : site.related) add_line(all, other.finding.line, other.finding.message);

        std::string text = fmt::format("{}: {}", heading_of(finding), message_with_count(finding));
        if (const std::string places = places_text(site.places); !places.empty()) text += "; " + places;
        Json result{{"ruleId", finding.kind},
                    {"level", level},
                    {"message", sarif_message(text)},
                    {"occurrenceCount", finding.count}};
        if (!all.empty()) {
            result["locations"] = Json::array({all.front()});
            all.erase(all.begin());
            // The schema wants them to differ.
            for (std::size_t id = 0; id < all.size(); ++id) all[id]["id"] = id;
            result["relatedLocations"] = all;
        }
        results_.push_back(std::move(result));
        return results_.back();
    }

    void add_notification(std::string_view level, std::string_view text) {
        notifications_.push_back({{"level", level}, {"message", sarif_message(text)}});
    }

    [[nodiscard]] Json json(const Report& report) const {
        Json rules = Json::array();
        for (const std::string& kind : kinds_)
            rules.push_back({{"id", kind}, {"shortDescription", {{"text", "OpenCL: " + kind}}}});
        const Json invocation{{"executionSuccessful", report.failures.empty()},
                              {"exitCode", report.exit_status()},
                              {"toolExecutionNotifications", notifications_}};
        return {{"tool", {{"driver", {{"name", "Clarion"}, {"version", CLARION_VERSION}, {"rules", rules}}}}},
                {"invocations", Json::array({invocation})},
                {"results", results_}};
    }

private:
    /// Code scanning shows only files that it can find in the repository.
    [[nodiscard]] Json location(const Path& file, int line, std::string_view role) const {
        const Path whole = (root_ / file).lexically_normal();
        const Path within = whole.lexically_relative(root_);
        const bool is_inside = !within.empty() && *within.begin() != "..";
        Json physical{{"artifactLocation",
                       {{"uri", is_inside ? percent_encoded(within.string())
                                          : "file://" + percent_encoded(whole.string())}}}};
        if (line > 0) physical["region"] = {{"startLine", line}};
        return {{"physicalLocation", physical}, {"message", sarif_message(role)}};
    }

    /// A kernel's line that lies in no file is left to the message, and the host's call stands in for it.
    void add_line(Json& locations, const channel::SourceLine& line, std::string_view role) const {
        std::error_code ignored;
        if (line.number > 0 && std::filesystem::is_regular_file(root_ / line.file, ignored)) {
            locations.push_back(location(line.file, line.number, role));
        } else if (line.origin_line > 0) {
            locations.push_back(location(line.origin_file, line.origin_line, role));
        }
    }

    void add_places(Json& locations, std::span<const Place> places) const {
        for (const Place& place : places) {
            for (const Frame& frame : place.own_frames())
                locations.push_back(
                    location(frame.line != 0 ? frame.file : frame.module, frame.line, place.role));
        }
    }

    Path root_;
    std::set<std::string> kinds_;
    Json results_ = Json::array();
    Json notifications_ = Json::array();
};

}  // namespace

std::string to_sarif(const Report& report, const Path& root) {
    SarifRun run(root);
    for (const Site& site : report.findings) run.add_result(site, "error");
    for (const Site& site : report.suppressed)
        run.add_result(site, "error")["suppressions"] = Json::array({{{"kind", "external"}}});
    for (const Site& note : report.notes) {
        // Code scanning refuses a file in which any result lacks a location.
        if (places_text(note.places).empty()) {
            run.add_notification("note",
                                 fmt::format("{}: {}", heading_of(note.finding), note.finding.message));
        } else {
            run.add_result(note, "note");
        }
    }
    for (const UncheckedLaunches& launches : report.unchecked)
        run.add_notification("warning", unchecked_text(launches));
    for (const std::string& warning : report.warnings) run.add_notification("warning", warning);
    for (const std::string& failure : report.failures) run.add_notification("error", failure);
    const Json log{
        {"$schema",
         "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
        {"version", "2.1.0"},
        {"runs", Json::array({run.json(report)})}};
    return text_of(log);
}

}  // namespace clarion::report
