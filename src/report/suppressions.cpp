#include "report/suppressions.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <set>

namespace clarion::report {

namespace {

bool fits(const std::string& pattern, const std::string& text) {
    return pattern.empty() || fnmatch(pattern.c_str(), text.c_str(), FNM_NOESCAPE) == 0;
}

/// A pattern may leave out the folders before a file.
bool fits_location(const Suppression& rule, const std::string& file, int line) {
    return (fits(rule.file, file) || fits("*/" + rule.file, file)) &&
           fits(rule.line, line != 0 ? std::to_string(line) : "");
}

bool matches(const Suppression& rule, const Site& site) {
    const channel::Finding& finding = site.finding;
    if (!fits(rule.kind, finding.kind) || !fits(rule.kernel, finding.kernel)) return false;
    const channel::SourceLine& line = finding.line;
    if (fits_location(rule, line.file, line.number)) return true;
    if (line.joined_number != 0 && fits_location(rule, "", line.joined_number)) return true;
    // A line with no file is the kernel's; any call on the stack could have that number by chance.
    if (rule.file.empty()) return false;
    if (line.origin_line != 0 && fits_location(rule, line.origin_file, line.origin_line)) return true;
    if (site.places.empty()) return false;
    return std::ranges::any_of(site.places.front().stack, [&rule](const Frame& frame) {
        return fits_location(rule, frame.file, frame.line) || fits_location(rule, frame.module, 0);
    });
}

}  // namespace

void suppress(Report& report, const std::vector<Suppression>& rules) {
    std::set<const Suppression*> used;
    const auto is_suppressed = [&](const Site& site) {
        bool matched = false;
        for (const Suppression& rule : rules) {
            if (!matches(rule, site)) continue;
            used.insert(&rule);
            matched = true;
        }
        return matched;
    };
    std::vector<Site> kept;
    for (Site& site : report.findings)
        (is_suppressed(site) ? report.suppressed : kept).push_back(std::move(site));
    report.findings = std::move(kept);
    std::erase_if(report.notes, is_suppressed);
    for (const Suppression& rule : rules) {
        if (!used.contains(&rule)) report.unused_rules.push_back(rule.origin);
    }
}

}  // namespace clarion::report
