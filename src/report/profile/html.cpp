// The page is page/page.html with the profile inside it as JSON, whose form page/data.js describes.

#include "report/profile/html.hpp"

#include <fmt/ostream.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <utility>

#include "base/inert_text.hpp"
#include "profile_page.hpp"
#include "report/profile/lanes.hpp"

namespace clarion::report::profile {

namespace {

class PageWriter {
public:
    PageWriter(const Profile& profile, std::ostream& out) : profile_(profile), out_(out) {}

    void write(std::size_t most_slices) {
        constexpr std::string_view placeholder = "\"The profile goes here.\"";
        const std::size_t at = page_template.find(placeholder);
        out_ << page_template.substr(0, at) << R"({"report":)";
        // Without a '<', nothing can end the script element or open a comment in it.
        for (const char c : report().dump()) c == '<' ? out_ << "\\u003c" : out_ << c;
        write_timeline(most_slices);
        out_ << '}' << page_template.substr(at + placeholder.size());
    }

private:
    using Json = nlohmann::json;

    static Json index(Index value) { return value == none ? Json(-1) : Json(value); }

    template <class Items, class Convert>
    static Json list(const Items& items, Convert convert) {
        Json converted = Json::array();
        for (const auto& item : items) converted.push_back(convert(item));
        return converted;
    }

    static Json frame(const Frame& frame) {
        const std::string place = frame.file.empty() ? fmt::format("{}+{:#x}", frame.module, frame.offset)
                                                     : fmt::format("{}:{}", frame.file, frame.line);
        return base::inert(frame.function.empty() ? place : frame.function + " at " + place);
    }

    static Json host_line(const HostLine& line) {
        return {{"function", base::inert(line.function)},
                {"label", base::inert(line.label)},
                {"stack", list(line.place.stack, frame)},
                {"category", line.category},
                {"command", base::inert(line.command)},
                {"kernel", index(line.kernel)},
                {"calls", line.calls},
                {"hostTime", line.host_time},
                {"deviceTime", line.device_time},
                {"bytes", line.bytes}};
    }

    static Json advice(const Advice& advice) {
        return {{"kind", base::inert(advice.kind)},
                {"saving", advice.saving},
                {"message", base::inert(advice.message)},
                {"mend", base::inert(advice.mend)},
                {"places", advice.places},
                {"kernel", index(advice.kernel)},
                {"line", index(advice.line)}};
    }

    static Json kernel_line(const Line& line) {
        return {{"file", line.file},
                {"number", line.number},
                {"space", base::inert(line.space)},
                {"access", base::inert(line.access)},
                {"requests", line.requests},
                {"sectors", line.sectors},
                {"passes", line.passes},
                {"ideal", line.ideal},
                {"activeLanes", line.active_lanes},
                {"cost", line.cost},
                {"cause", base::inert(line.cause)},
                {"mend", base::inert(line.mend)}};
    }

    /// The kernels of one program share its text.
    Json file(const SourceFile& file) {
        const auto [entry, is_new] = text_numbers_.try_emplace(file.text, texts_.size());
        if (is_new) texts_.push_back(base::inert_lines(file.text));
        return {{"name", base::inert(file.name)}, {"firstLine", file.first_line}, {"text", entry->second}};
    }

    Json kernel(const Kernel& kernel) {
        return {{"name", base::inert(kernel.name)},
                {"device", base::inert(kernel.device)},
                {"launches", kernel.launches},
                {"deviceTime", kernel.device_time},
                {"bytes", kernel.bytes},
                {"globalSize", kernel.global_size},
                {"groupSize", kernel.group_size},
                {"localMemory", kernel.local_memory},
                {"privateMemory", kernel.private_memory},
                {"lines", list(kernel.lines, kernel_line)},
                {"files", list(kernel.files, [this](const SourceFile& each) { return file(each); })},
                {"whyNotCounted", base::inert(kernel.why_not_counted)}};
    }

    static Json thread(const Thread& thread) {
        return {{"process", thread.process}, {"id", thread.id}, {"program", base::inert(thread.program)}};
    }

    static Json queue(const Queue& queue) {
        return {{"process", queue.process}, {"number", queue.number}, {"device", base::inert(queue.device)}};
    }

    Json report() {
        const Json kernels = list(profile_.kernels, [this](const Kernel& each) { return kernel(each); });
        return {{"commandLine", list(profile_.command_line, base::inert)},
                {"status", profile_.program_status},
                {"categories", category_names},
                {"time", profile_.time},
                {"duration", profile_.duration},
                {"advice", list(profile_.advice, advice)},
                {"kernels", kernels},
                {"texts", texts_},
                {"hostLines", list(profile_.host_lines, host_line)},
                {"warnings", list(profile_.warnings, base::inert)},
                {"threads", list(profile_.threads, thread)},
                {"queues", list(profile_.queues, queue)},
                {"calls", profile_.calls.size()},
                {"commands", profile_.commands.size()}};
    }

    /// The latest instant before which no more than so many slices start.
    [[nodiscard]] Nanoseconds cut_off(std::size_t most_slices) const {
        constexpr Nanoseconds never = std::numeric_limits<Nanoseconds>::max();
        if (profile_.calls.size() + profile_.commands.size() <= most_slices) return never;
        std::vector<Nanoseconds> starts;
        starts.reserve(profile_.calls.size() + profile_.commands.size());
        for (const Call& call : profile_.calls) starts.push_back(drawn_time(call).start);
        for (const Command& command : profile_.commands)
            starts.push_back(drawn_time(command, profile_).start);
        std::ranges::nth_element(starts, starts.begin() + static_cast<std::ptrdiff_t>(most_slices));
        return starts[most_slices];
    }

    /// `time_of` and `write_rest` take a slice's index.
    template <class TimeOf, class WriteRest>
    void write_lanes(std::string_view key, const std::vector<Lane>& lanes, Nanoseconds until, TimeOf time_of,
                     WriteRest write_rest) {
        fmt::print(out_, R"(,"{}":[)", key);
        for (const Lane& lane : lanes) {
            fmt::print(out_, "{}\n{{\"track\":{},\"slices\":[", &lane == lanes.data() ? "" : ",", lane.track);
            Nanoseconds last_end = 0;
            for (const Index slice : lane.slices) {
                const Interval time = time_of(slice);
                if (time.start >= until) break;
                fmt::print(out_, "{}{},{},", last_end == 0 ? "" : ",", time.start - last_end, time.length());
                write_rest(slice);
                last_end = time.end;
            }
            out_ << "]}";
        }
        out_ << ']';
    }

    void write_timeline(std::size_t most_slices) {
        const Nanoseconds until = cut_off(most_slices);
        std::vector<Index> position(profile_.calls.size());
        Index written = 0;
        write_lanes(
            "callLanes", call_lanes(profile_), until,
            [&](Index call) { return drawn_time(profile_.calls[call]); },
            [&](Index call) {
                const Index line = profile_.calls[call].line;
                fmt::print(out_, "{}", line == none ? -1 : std::int64_t{line});
                position[call] = written++;
            });
        std::int64_t last_call = 0;
        write_lanes(
            "commandLanes", command_lanes(profile_), until,
            [&](Index command) { return drawn_time(profile_.commands[command], profile_); },
            [&](Index command) {
                const std::int64_t call = position[profile_.commands[command].call];
                fmt::print(out_, "{},{}", call - std::exchange(last_call, call),
                           profile_.commands[command].bytes);
            });
    }

    const Profile& profile_;
    std::ostream& out_;
    std::map<std::string_view, std::size_t> text_numbers_;
    std::vector<std::string> texts_;
};

}  // namespace

void write_html(const Profile& profile, std::ostream& out, std::size_t most_slices) {
    PageWriter(profile, out).write(most_slices);
}

void write_html(const Profile& profile, std::ostream& out) {
    // About 70 MB of page.
    write_html(profile, out, 5'000'000);
}

}  // namespace clarion::report::profile
