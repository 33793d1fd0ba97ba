#include "report/profile/recorder.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "report/journal_decoder.hpp"
#include "report/profile/placing.hpp"
#include "report/profile/remakes.hpp"

namespace clarion::report::profile {

using namespace channel::profile;

namespace {

/// Beyond them, a site's further shapes count with its last.
constexpr std::size_t most_shapes = 100'000;

/// The start of a command whose times have not come.
constexpr Nanoseconds not_ended = -1;

struct SiteState {
    Index line = 0;
    std::optional<Shape> shape;  ///< Until a launch has used it.
    Index launches = none;
};

struct Membership {
    Index launches = none;  ///< Those that a command is one of.
    std::uint64_t number = 0;
};

/// What holds within one process.
struct Process {
    int id = 0;
    std::string program;
    Index first_call = 0;
    Index first_command = 0;
    Index first_queue = 0;
    std::map<Index, SiteState> sites;
    std::map<int, Index> threads;
    std::map<Index, DeviceClock> clocks;  ///< By queue.
    std::map<std::tuple<Index, decltype(Shape::global), decltype(Shape::group), std::uint64_t>, Index>
        launches;
    std::set<std::tuple<std::uint32_t, std::string, decltype(Shape::group)>> compiled;
    RemakeFinder remakes;
};

std::string take_until_zero(std::string_view& text) {
    const std::size_t end = text.find('\0');
    if (end == std::string_view::npos) throw Damaged();
    return std::string(std::exchange(text, text.substr(end + 1)).substr(0, end));
}

Index checked(Index first, Index number, std::size_t count) {
    if (number >= count - first) throw Damaged();
    return first + number;
}

template <class Items>
Index size_of(const Items& items) {
    return static_cast<Index>(items.size());
}

class LogReader final : public Recorder {
public:
    explicit LogReader(std::int64_t start) : start_(start) {}

    void read(const channel::LoggedEvent& event) override {
        read_any<Queued, Ended, Called, Drained, SpentOn, Wasted, Shape, SiteSeen, QueueSeen, Started,
                 Unseen>(event);
    }

    Recording finish(std::int64_t end) override {
        // Children may have outlived the program.
        recording_.length = end - start_;
        for (const Call& call : profile().calls)
            recording_.length = std::max(recording_.length, call.time.end);
        std::deque<Command>& commands = profile().commands;
        std::size_t kept = 0;
        for (std::size_t index = 0; index < commands.size(); ++index) {
            if (commands[index].time.start == not_ended) continue;
            commands[kept] = commands[index];
            launches_[kept] = launches_[index];
            recording_.traits[kept++] = recording_.traits[index];
        }
        recording_.missing += commands.size() - kept;
        commands.resize(kept);
        recording_.traits.resize(kept);
        place_untimed(recording_);
        for (std::size_t index = 0; index < kept; ++index) {
            if (launches_[index].launches == none) continue;
            Launches& launches = recording_.launches[launches_[index].launches];
            const Nanoseconds time = commands[index].time.length();
            ++launches.count;
            launches.device_time += time;
            if (time > launches.slowest.time) launches.slowest = {launches_[index].number, time};
        }
        launches_ = {};
        return std::move(recording_);
    }

private:
    template <class... Events>
    void read_any(const channel::LoggedEvent& event) {
        const auto take_if = [&](const auto& decoded) {
            return decoded && (take(*decoded, event.text), true);
        };
        (take_if(event.as<Events>()) || ...);
    }

    Profile& profile() { return recording_.profile; }

    SiteState& site_at(Index site) {
        const auto found = process_.sites.find(site);
        if (found == process_.sites.end()) throw Damaged();
        return found->second;
    }

    void take(const Started& started, std::string_view name) {
        process_ = {started.process, std::string(name), size_of(profile().calls), size_of(profile().commands),
                    size_of(profile().queues)};
    }

    void take(const SiteSeen& seen, std::string_view text) {
        if (seen.category > Category::idle) throw Damaged();
        HostLine line{.function = take_until_zero(text), .category = seen.category};
        line.command = take_until_zero(text);
        Decoder decoder{text};
        for (Place& place : decode_site(decoder).places) line.place = std::move(place);
        process_.sites[seen.site].line = size_of(profile().host_lines);
        profile().host_lines.push_back(std::move(line));
    }

    void take(const QueueSeen& seen, std::string_view device) {
        const auto number = static_cast<int>(profile().queues.size() - process_.first_queue + 1);
        profile().queues.push_back({process_.id, number, std::string(device)});
        recording_.queues.push_back(seen);
    }

    void take(const Shape& shape, std::string_view /*text*/) {
        if (shape.dimensions > shape.global.size()) throw Damaged();
        site_at(shape.site).shape = shape;
    }

    Index take(const Called& call, std::string_view /*text*/ = {}) {
        if (call.start < start_ || call.end < call.start) throw Damaged();
        const auto [thread, is_new] = process_.threads.try_emplace(call.thread, profile().threads.size());
        if (is_new) profile().threads.push_back({process_.id, call.thread, process_.program});
        const Index line = call.site == none ? none : site_at(call.site).line;
        profile().calls.push_back({{call.start - start_, call.end - start_}, line, thread->second});
        return size_of(profile().calls) - 1;
    }

    void take(const Drained& wait, std::string_view /*text*/) {
        if (wait.call.site == none) throw Damaged();
        recording_.drains.push_back(take(wait.call));
    }

    void take(const SpentOn& spent, std::string_view /*text*/) {
        if (spent.call.site == none) throw Damaged();
        const Index call = take(spent.call);
        if (spent.is_copied_in) recording_.creations.emplace_back(call, spent.size);
        keep(process_.remakes.follow(spent, call));
    }

    void take(const Queued& queued, std::string_view /*text*/) {
        SiteState& site = site_at(queued.call.site);
        const Index queue = checked(process_.first_queue, queued.queue, profile().queues.size());
        const Index call = take(queued.call);
        if (site.shape) adopt_shape(site, queue, call);
        if (queued.new_memory != 0) keep(process_.remakes.use(ObjectKind::memory, queued.new_memory, call));
        profile().commands.push_back(
            {{queued.traits.is_timed ? not_ended : 0, queued.assumed_time}, queued.bytes, call, queue});
        launches_.push_back({site.launches, queued.launch});
        recording_.traits.push_back(queued.traits);
    }

    void take(const Ended& times, std::string_view /*text*/) {
        const Index index = checked(process_.first_command, times.command, profile().commands.size());
        Command& command = profile().commands[index];
        if (command.time.start != not_ended || times.end < times.start || times.end > INT64_MAX)
            throw Damaged();
        command.time = process_.clocks[command.queue].place(times, profile().calls[command.call].time,
                                                            recording_.traits[index].is_blocking);
    }

    void take(Wasted wasted, std::string_view /*text*/) {
        for (Index* call : {&wasted.call, &wasted.earlier}) {
            if (call == &wasted.earlier && wasted.why == Wasted::Why::unread) continue;
            *call = checked(process_.first_call, *call, profile().calls.size());
            if (profile().calls[*call].line == none) throw Damaged();
        }
        recording_.wasted.push_back(wasted);
    }

    void take(const Unseen& /*launch*/, std::string_view /*text*/) { ++recording_.missing; }

    void adopt_shape(SiteState& site, Index queue, Index call) {
        const Shape shape = *std::exchange(site.shape, std::nullopt);
        if (process_.compiled.emplace(shape.program, profile().host_lines[site.line].command, shape.group)
                .second) {
            recording_.first_launches.push_back(call);
            keep(process_.remakes.use(ObjectKind::program, shape.program, call));
        }
        if (recording_.launches.size() >= most_shapes && site.launches != none) return;
        const auto [known, is_new] = process_.launches.try_emplace(
            {site.line, shape.global, shape.group, shape.local_memory}, recording_.launches.size());
        if (is_new) recording_.launches.push_back({shape, site.line, queue});
        site.launches = known->second;
    }

    void keep(const std::optional<Remake>& remake) {
        if (remake) recording_.remakes.push_back(*remake);
    }

    std::int64_t start_;
    Recording recording_;
    std::deque<Membership> launches_;  ///< For each command.
    Process process_;
};

}  // namespace

std::unique_ptr<Recorder> make_recorder(std::int64_t start) {
    return std::make_unique<LogReader>(start);
}

}  // namespace clarion::report::profile
