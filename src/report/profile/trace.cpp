// Each call and command is a complete event ("X"), and `bind_id` draws the arrow between them. Complete
// events of one thread must not overlap, so every lane poses as a thread.

#include <fmt/ostream.h>
#include <nlohmann/json.hpp>

#include <set>
#include <utility>

#include "base/inert_text.hpp"
#include "report/profile/lanes.hpp"
#include "report/profile/profile.hpp"

namespace clarion::report::profile {

namespace {

class TraceWriter {
public:
    TraceWriter(const Profile& profile, std::ostream& out)
        : profile_(profile), out_(out), has_command_(profile.calls.size()) {
        for (const HostLine& line : profile.host_lines) {
            call_heads_.push_back(head(line.function, line));
            command_heads_.push_back(head(line.command, line));
        }
        for (const Command& command : profile.commands) has_command_[command.call] = true;
    }

    void write() {
        out_ << R"({"traceEvents":[)";
        std::set<int> named;
        for (const Thread& thread : profile_.threads) {
            if (named.insert(thread.process).second)
                write_name("process_name", thread.process, thread.id, thread.program);
        }
        for (const Lane& lane : call_lanes(profile_)) write_calls(lane);
        for (const Lane& lane : command_lanes(profile_)) write_commands(lane);
        out_ << "\n]}\n";
    }

private:
    static std::string quoted(std::string_view text) { return nlohmann::json(base::inert(text)).dump(); }

    /// What the events of one host line share. It leaves `args` open.
    static std::string head(std::string_view name, const HostLine& line) {
        return fmt::format(R"("name":{},"cat":"{}","args":{{"host line":{})", quoted(name),
                           category_names[static_cast<std::size_t>(line.category)], quoted(line.label));
    }

    std::string_view head_of(const Call& call, const std::vector<std::string>& heads) const {
        if (call.line != none) return heads[call.line];
        return R"("name":"profiler","cat":"profiler","args":{"note":"Clarion's own work")";
    }

    std::string_view separator() { return std::exchange(is_first_, false) ? "\n" : ",\n"; }

    void write_name(std::string_view what, int process, int thread, std::string_view name) {
        if (name.empty()) return;  // Perfetto would count it as an error.
        fmt::print(out_, R"({}{{"ph":"M","name":"{}","pid":{},"tid":{},"args":{{"name":{}}}}})", separator(),
                   what, process, thread, quoted(name));
    }

    /// Gives the members that put an event in the lane.
    std::string open_lane(const Lane& lane, int process, int thread, const std::string& name) {
        write_name("thread_name", process, thread,
                   lane.depth == 0 ? name : fmt::format("{}, lane {}", name, lane.depth + 1));
        return fmt::format(R"("pid":{},"tid":{})", process, thread);
    }

    /// Leaves the event and its `args` open. Times are in microseconds.
    void open_slice(std::string_view lane, const Interval& time, std::string_view head) {
        fmt::print(out_, R"({}{{"ph":"X",{},"ts":{}.{:03},"dur":{}.{:03},{})", separator(), lane,
                   time.start / 1000, time.start % 1000, time.length() / 1000, time.length() % 1000, head);
    }

    void write_calls(const Lane& lane) {
        const Thread& thread = profile_.threads[lane.track];
        const std::string where = open_lane(lane, thread.process, lane.depth == 0 ? thread.id : spare_id_++,
                                            thread.id == thread.process ? "Main thread" : "Thread");
        for (const Index index : lane.slices) {
            const Call& call = profile_.calls[index];
            open_slice(where, drawn_time(call), head_of(call, call_heads_));
            if (has_command_[index]) {
                fmt::print(out_, R"(}},"bind_id":"{:#x}","flow_out":true}})", index + 1);
            } else {
                out_ << "}}";
            }
        }
    }

    void write_commands(const Lane& lane) {
        const Queue& queue = profile_.queues[lane.track];
        const std::string where = open_lane(lane, queue.process, spare_id_++,
                                            fmt::format("Queue {} on {}", queue.number, queue.device));
        for (const Index index : lane.slices) {
            const Command& command = profile_.commands[index];
            open_slice(where, drawn_time(command, profile_),
                       head_of(profile_.calls[command.call], command_heads_));
            fmt::print(out_, R"(,"bytes":{}}},"bind_id":"{:#x}","flow_in":true}})", command.bytes,
                       command.call + 1);
        }
    }

    const Profile& profile_;
    std::ostream& out_;
    std::vector<bool> has_command_;
    std::vector<std::string> call_heads_;
    std::vector<std::string> command_heads_;
    int spare_id_ = 10'000'000;  ///< Linux numbers its threads below 2^22.
    bool is_first_ = true;
};

}  // namespace

void write_trace(const Profile& profile, std::ostream& out) {
    TraceWriter(profile, out).write();
}

}  // namespace clarion::report::profile
