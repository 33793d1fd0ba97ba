#include <fmt/format.h>

#include <clarion/profiler.hpp>

#include <algorithm>

namespace clarion {

namespace {

std::string_view kind_name(Timing::Kind kind) {
    return kind == Timing::Kind::kernel ? "kernel" : "transfer";
}

std::vector<std::string> devices_in_order(std::span<const Timing> timings) {
    std::vector<std::string> names;
    for (const Timing& timing : timings) {
        if (std::ranges::find(names, timing.device) == names.end()) names.push_back(timing.device);
    }
    return names;
}

struct Row {
    Timing sum;
    std::size_t calls;
};

std::vector<Row> rows_of(std::span<const Timing> timings, const std::string& device) {
    std::vector<Row> rows;
    for (const Timing& timing : timings) {
        if (timing.device != device) continue;
        const auto row = std::ranges::find_if(rows, [&](const Row& other) {
            return other.sum.kind == timing.kind && other.sum.name == timing.name;
        });
        if (row == rows.end()) {
            rows.push_back({timing, 1});
        } else {
            row->sum.bytes += timing.bytes;
            row->sum.duration += timing.duration;
            ++row->calls;
        }
    }
    return rows;
}

/// A stream's uploads and downloads run beside other commands, and a viewer cannot draw those on one track.
int track_of(const Timing& timing) {
    if (timing.kind == Timing::Kind::kernel) return 0;
    if (timing.name == "upload") return 1;
    return timing.name == "download" ? 2 : 0;
}

std::string json_string(std::string_view text) {
    std::string quoted = "\"";
    for (const char c : text) {
        const bool special = c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ';
        quoted += special ? fmt::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
    }
    return quoted + '"';
}

}  // namespace

std::string profile_table(std::span<const Timing> timings) {
    if (timings.empty()) return "no kernel or transfer ran\n";
    std::size_t width = 8;
    for (const Timing& timing : timings) width = std::max(width, timing.name.size());

    std::string table;
    for (const std::string& device : devices_in_order(timings)) {
        table += fmt::format("{}\n  {:<8}  {:<{}}  {:>7}  {:>11}  {:>11}  {:>8}\n", device, "kind", "name",
                             width, "calls", "total ms", "mean ms", "GB/s");
        for (const auto& [sum, calls] : rows_of(timings, device)) {
            const double total = sum.duration.count();
            table += fmt::format("  {:<8}  {:<{}}  {:>7}  {:>11.3f}  {:>11.3f}", kind_name(sum.kind),
                                 sum.name, width, calls, total, total / static_cast<double>(calls));
            // Syncing memory that the device shares moves nothing, so it has no rate.
            if (sum.bytes > 0 && total > 0 && sum.name != "sync") {
                table += fmt::format("  {:>8.1f}", static_cast<double>(sum.bytes) / total / 1e6);
            }
            table += '\n';
        }
    }
    return table;
}

std::string profile_trace(std::span<const Timing> timings) {
    using Microseconds = std::chrono::duration<double, std::micro>;
    std::vector<std::string> events;
    int process = 0;  // Viewers draw a process as a titled group of tracks; each device is one.
    for (const std::string& device : devices_in_order(timings)) {
        events.push_back(fmt::format(R"({{"ph":"M","name":"process_name","pid":{},"args":{{"name":{}}}}})",
                                     ++process, json_string(device)));
        for (const Timing& timing : timings) {
            if (timing.device != device) continue;
            events.push_back(fmt::format(
                R"({{"ph":"X","name":{0},"cat":"{1}","pid":{2},"tid":{6},"ts":{3:.3f},"dur":{4:.3f},"args":{{"bytes":{5}}}}})",
                json_string(timing.name), kind_name(timing.kind), process, Microseconds(timing.start).count(),
                Microseconds(timing.duration).count(), timing.bytes,
                process + 1000 * (track_of(timing) + 3 * timing.queue)));
        }
    }
    return fmt::format("{{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n{}\n]}}\n", fmt::join(events, ",\n"));
}

}  // namespace clarion
