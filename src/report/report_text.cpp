#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "report/capture_command.hpp"
#include "report/phrases.hpp"
#include "report/terminal_text.hpp"

namespace clarion::report {

namespace {

constexpr std::size_t most_notes = 8;
constexpr std::size_t most_related = 6;
constexpr std::size_t most_log_lines = 40;
constexpr std::size_t widest_source_line = 200;

std::string source_text(const channel::SourceLine& line) {
    std::string text = line.text.substr(0, line.text.find_last_not_of(" \t\r\n") + 1);
    if (text.size() > widest_source_line) text.replace(widest_source_line, std::string::npos, " ...");
    return fmt::format("{:>5} | {}", line.number, text);
}

std::string closing_text(const Report& report) {
    std::string text =
        report.findings.empty() ? "no findings" : counted(report.findings.size(), "finding", "findings");
    if (!report.suppressed.empty()) text += fmt::format(", {} suppressed", grouped(report.suppressed.size()));
    text += fmt::format("; {} checked, {} unchecked", counted(report.launches_checked, "launch", "launches"),
                        grouped(report.launches_unchecked));
    if (report.launches_skipped > 0)
        text += fmt::format(", {} left out by --kernel", grouped(report.launches_skipped));
    if (!report.checks_off.empty()) text += fmt::format("; off: --{}", fmt::join(report.checks_off, " --"));
    return text;
}

class Page : public TerminalText {
public:
    using TerminalText::TerminalText;

    void add_finding(const Site& site, std::span<const std::string> program) {
        const channel::Finding& finding = site.finding;
        line(heading_of(finding), red);
        add_source(finding.line, finding.other_line);
        for (const auto& part : base::split(message_with_count(finding), "\r\n")) line("  " + part);
        if (const std::string places = places_text(site.places); !places.empty()) line("  " + places, faint);
        const std::vector<std::string> log = base::split(finding.log, "\r\n");
        for (const auto& part : std::span(log).first(std::min(log.size(), most_log_lines)))
            line("    " + part);
        if (log.size() > most_log_lines) line("    ... --json has the rest", faint);
        add_related(site);
        if (const std::string command = capture_command(finding.kernel, finding.launch, program);
            !command.empty())
            line("  to isolate it: " + command, faint);
        line("");
    }

    void add_notes(std::span<const Site> notes) {
        for (const Site& note : notes.first(std::min(notes.size(), most_notes))) {
            const std::string places = places_text(note.places);
            line(fmt::format("note: {}: {}{}{}", heading_of(note.finding), message_with_count(note.finding),
                             places.empty() ? "" : "; ", places),
                 faint);
        }
        if (notes.size() <= most_notes) return;
        line(fmt::format("note: and {} more; --json has them all", grouped(notes.size() - most_notes)),
             faint);
    }

private:
    void add_source(const channel::SourceLine& own, const channel::SourceLine& other) {
        const auto add = [&](const channel::SourceLine& source) {
            if (source.number != 0 && !source.text.empty()) line(source_text(source));
        };
        if (other.number < own.number || other.file != own.file) add(other);
        add(own);
        if (other.number > own.number && other.file == own.file) add(other);
    }

    void add_related(const Site& site) {
        if (site.related.empty()) return;
        line(fmt::format("  the same cause shows in {}:",
                         counted(site.related.size(), "more place", "more places")));
        const channel::SourceLine* shown = &site.finding.line;
        for (const Site& other : std::span(site.related).first(std::min(site.related.size(), most_related))) {
            const channel::SourceLine& source = other.finding.line;
            if (source.file != shown->file)
                line("  in " + (source.file.empty() ? "the program's source" : source.file));
            if (source.file != shown->file || source.number != shown->number) line(source_text(source));
            line("          " + other.finding.message, faint);
            shown = &source;
        }
        if (site.related.size() > most_related) line("          ... --json has the rest", faint);
    }
};

}  // namespace

std::string to_text(const Report& report, bool in_colour) {
    Page page(in_colour);
    if (!report.findings.empty()) page.line("");
    for (const Site& site : report.findings) page.add_finding(site, report.command_line);
    page.add_notes(report.notes);
    for (const std::string& rule : report.unused_rules) {
        page.line(fmt::format("note: the suppression at {} matched nothing", rule), Page::faint);
    }
    for (const auto& launches : report.unchecked)
        page.line("clarion: " + unchecked_text(launches), Page::yellow);
    for (const std::string& warning : report.warnings) page.line("clarion: " + warning, Page::yellow);
    for (const std::string& failure : report.failures) page.line("clarion: " + failure, Page::red);
    const bool is_clean = report.findings.empty() && report.failures.empty();
    const std::string_view without_faults = report.launches_unchecked == 0 ? Page::green : Page::yellow;
    page.line("clarion: " + closing_text(report), is_clean ? without_faults : Page::red);
    return page.text();
}

}  // namespace clarion::report
