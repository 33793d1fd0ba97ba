#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "report/capture_command.hpp"
#include "report/phrases.hpp"
#include "report/profile/lines/diagnosis.hpp"
#include "report/profile/lines/output.hpp"
#include "report/profile/units.hpp"
#include "report/terminal_text.hpp"

namespace clarion::report::profile {

namespace {

constexpr std::size_t most_rows = 12;
constexpr std::size_t most_places = 3;
constexpr std::size_t bar_length = 30;

using Row = std::vector<std::string>;

/// The first row has the headings. `sides` has a '<' or a '>' for each column.
void add_table(TerminalText& text, std::vector<Row> rows, std::string_view sides) {
    const std::size_t left_out = rows.size() - std::min(rows.size(), most_rows + 1);
    rows.resize(rows.size() - left_out);
    std::vector<std::size_t> widths(sides.size());
    for (Row& row : rows) {
        for (std::size_t column = 0; column < sides.size(); ++column) {
            row[column] = base::inert(row[column]);
            widths[column] = std::max(widths[column], row[column].size());
        }
    }
    text.line("");
    for (const Row& row : rows) {
        std::string line;
        for (std::size_t column = 0; column < sides.size(); ++column) {
            line += sides[column] == '<' ? fmt::format("{:<{}}  ", row[column], widths[column])
                                         : fmt::format("{:>{}}  ", row[column], widths[column]);
        }
        line.erase(line.find_last_not_of(' ') + 1);
        text.line(line, &row == rows.data() ? TerminalText::faint : "");
    }
    if (left_out > 0)
        text.line(fmt::format("and {} more; --json has them all", grouped(left_out)), TerminalText::faint);
}

double share_of(Nanoseconds time, const Profile& profile) {
    return static_cast<double>(time) / static_cast<double>(std::max<Nanoseconds>(profile.duration, 1));
}

std::string speed_text(double bytes_a_second) {
    return bytes_a_second > 0 ? fmt::format("{:.{}f}", bytes_a_second / 1e9, bytes_a_second < 1e10 ? 2 : 0)
                              : "";
}

template <class Item, class Time>
std::vector<const Item*> longest_first(const std::vector<Item>& items, Time time) {
    std::vector<const Item*> sorted;
    sorted.reserve(items.size());
    for (const Item& item : items) sorted.push_back(&item);
    std::ranges::stable_sort(sorted, std::greater(), time);
    return sorted;
}

void add_time(TerminalText& text, const Profile& profile) {
    std::vector<Row> rows{{"the run", time_text(profile.duration), "", ""}};
    for (std::size_t category = 0; category < profile.time.size(); ++category) {
        if (static_cast<Category>(category) == Category::profiler) continue;
        const double share = share_of(profile.time[category], profile);
        rows.push_back({std::string(category_names[category]), time_text(profile.time[category]),
                        fmt::format("{:.0f}%", 100 * share),
                        std::string(static_cast<std::size_t>(std::lround(share * bar_length)), '#')});
    }
    add_table(text, std::move(rows), "<>><");
}

void add_kernels(TerminalText& text, const Profile& profile) {
    if (profile.kernels.empty()) return;
    std::set<std::string_view> devices;
    for (const Kernel& kernel : profile.kernels) devices.insert(kernel.device);
    const bool names_devices = devices.size() > 1;
    std::vector<Row> rows{{"kernel", "launches", "total", "mean", "GB/s", "range", "group", "local",
                           "private", names_devices ? "device" : ""}};
    for (const Kernel* kernel : longest_first(profile.kernels, &Kernel::device_time)) {
        rows.push_back({kernel->name, grouped(kernel->launches), time_text(kernel->device_time),
                        time_text(kernel->device_time / static_cast<Nanoseconds>(kernel->launches)),
                        speed_text(bytes_a_second(kernel->bytes, kernel->device_time)),
                        range_text(kernel->global_size),
                        kernel->group_size.empty() ? "driver's" : range_text(kernel->group_size),
                        size_text(kernel->local_memory), size_text(kernel->private_memory),
                        names_devices ? kernel->device : ""});
    }
    add_table(text, std::move(rows), "<>>>>>>>><");
}

/// For the kernel that took longest, and others that took half as long.
void add_capture_commands(TerminalText& text, const Profile& profile) {
    constexpr std::size_t most_commands = 3;
    const std::vector<const Kernel*> kernels = longest_first(profile.kernels, &Kernel::device_time);
    for (const Kernel* kernel : std::span(kernels).first(std::min(kernels.size(), most_commands))) {
        const std::string command =
            capture_command(kernel->name, kernel->slowest.number, profile.command_line);
        if (!command.empty() && 2 * kernel->device_time >= kernels.front()->device_time)
            text.line("to isolate the slowest launch: " + command, TerminalText::faint);
    }
}

std::string action_of(const HostLine& line) {
    if (line.command.empty()) return line.function;
    return line.category == Category::kernels ? "launch " + line.command : line.command;
}

void add_host_lines(TerminalText& text, const Profile& profile) {
    std::vector<Row> rows{{"call", "count", "host", "device", "GB/s", "host line"}};
    const auto time_of = [](const HostLine* line) { return std::max(line->host_time, line->device_time); };
    for (const HostLine* line : longest_first(profile.host_lines, time_of)) {
        rows.push_back({action_of(*line), grouped(line->calls), time_text(line->host_time),
                        line->command.empty() ? "" : time_text(line->device_time),
                        speed_text(bytes_a_second(*line)), line->label});
    }
    add_table(text, std::move(rows), "<>>>><");
    if (profile.commands_untimed == 0) return;
    text.line(fmt::format("{} given the time of others like them; --time-all times each",
                          counted(profile.commands_untimed, "short command was", "short commands were")),
              TerminalText::faint);
}

void add_kernels_lines(TerminalText& text, const Profile& profile) {
    std::size_t shown = 0;
    for (const Kernel* kernel : longest_first(profile.kernels, &Kernel::device_time))
        add_lines_table(text, *kernel, /*has_rows=*/!kernel->lines.empty() && ++shown <= most_rows);
    if (shown > most_rows)
        text.line(fmt::format("and the lines of {}; --json has them all",
                              counted(shown - most_rows, "more kernel", "more kernels")),
                  TerminalText::faint);
}

void add_advice(TerminalText& text, const Advice& advice, const Profile& profile, bool gives_share = true) {
    const std::string share =
        fmt::format(" ({:.0f}% of the run)", 100 * std::min(share_of(advice.saving, profile), 1.0));
    text.line("");
    text.line(fmt::format("{}: would save about {}{}", advice.kind, time_text(advice.saving),
                          gives_share ? share : ""),
              TerminalText::bold);
    text.line("  " + advice.message);
    text.line("  fix: " + advice.mend, TerminalText::green);
    std::vector<std::string> places;
    for (const Index index : std::span(advice.places).first(std::min(advice.places.size(), most_places)))
        places.push_back(
            fmt::format("{} at {}", action_of(profile.host_lines[index]), profile.host_lines[index].label));
    if (advice.places.size() > most_places)
        places.push_back(fmt::format("and {} more", advice.places.size() - most_places));
    if (!places.empty()) text.line(fmt::format("  {}", fmt::join(places, "; ")), TerminalText::faint);
}

}  // namespace

std::string to_text(const Profile& profile, bool in_colour) {
    TerminalText text(in_colour);
    if (!profile.calls.empty()) {
        add_time(text, profile);
        add_kernels(text, profile);
        add_capture_commands(text, profile);
        add_host_lines(text, profile);
        add_kernels_lines(text, profile);
        for (const Advice& advice : profile.advice) add_advice(text, advice, profile);
        text.line("");
        if (profile.advice.empty()) text.line("clarion: no advice", TerminalText::green);
    }
    for (const std::string& warning : profile.warnings)
        text.line("clarion: " + warning, TerminalText::yellow);
    return text.text();
}

std::string to_lines_text(const Profile& profile, bool in_colour) {
    TerminalText text(in_colour);
    add_kernels_lines(text, profile);
    for (Advice advice : profile.advice) {
        advice.places.clear();
        if (is_advice_on_lines(advice)) add_advice(text, advice, profile, /*gives_share=*/false);
    }
    return text.text();
}

}  // namespace clarion::report::profile
