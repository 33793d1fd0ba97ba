// Happens-before as the OpenCL specification defines it under "Memory Ordering Rules": for each address
// space, the transitive closure of program order and synchronizes-with.

#include <algorithm>
#include <bitset>

#include "check/memory_model/litmus.hpp"

namespace clarion::test::litmus {

namespace {

/// One work-item's execution of one statement. A barrier makes two, its entry fence and its exit fence.
struct Event : Statement {
    int index = 0;  ///< Of its statement.
    int item = 0;
    int sub_group = 0;
    int seen = 0;  ///< For a counter or a flag, how many writes came before.

    [[nodiscard]] int group() const { return item / group_size; }
    [[nodiscard]] bool releases() const { return order >= Order::release; }
    [[nodiscard]] bool acquires() const { return order == Order::acquire || order >= Order::acq_rel; }
};

std::vector<Event> events_of(const Kernel& kernel, const Log& log) {
    std::vector<Event> events;
    for (int index = 0; const Statement& statement : kernel.statements) {
        Event event{statement, index++};
        if (statement.condition >= 0 && log.at(statement.condition) == 0) continue;
        if (statement.is_logged()) event.seen = log.at(event.index);
        for (const int item : statement.items) {
            event.item = item;
            event.sub_group =
                log.at(sub_groups_in_log + (std::ranges::find(kernel.cast, item) - kernel.cast.begin()));
            events.push_back(event);
            if (!statement.is_barrier()) continue;
            events.back().order = Order::release;
            events.emplace_back(event).order = Order::acquire;
        }
    }
    return events;
}

bool share(Scope scope, const Event& a, const Event& b) {
    return scope == Scope::device ||
           (a.group() == b.group() && (scope == Scope::work_group || a.sub_group == b.sub_group));
}

bool overlap(const Event& a, const Event& b) {
    return a.is_access() && a.cell == b.cell && (a.spaces == in_global || a.group() == b.group()) &&
           a.offset < b.offset + b.size && b.offset < a.offset + a.size;
}

class Execution {
public:
    Execution(std::vector<Event> events, Reading reading)
        : events_(std::move(events)), is_lenient_(reading == Reading::lenient) {}

    void add_races(Space space, std::map<std::pair<int, int>, Verdict>& races) const {
        const Relation before = happens_before(space);
        for (std::size_t second = 0; second < events_.size(); ++second) {
            for (std::size_t first = 0; first < second; ++first) {
                const Event& a = events_[first];
                const Event& b = events_[second];
                if (a.spaces != space || !conflict(a, b) || before[first][second] || before[second][first])
                    continue;
                const bool is_harmless =
                    a.action == Action::write && b.action == Action::write && a.value == b.value;
                races[{a.index, b.index}] = is_harmless ? Verdict::same_value : Verdict::race;
            }
        }
    }

private:
    using Relation = std::vector<std::bitset<256>>;

    /// The specification wants one scope. Devices need only that each takes in the other work-item.
    [[nodiscard]] bool are_inclusive(const Event& a, const Event& b, Space space) const {
        const Scope widest = space == in_local ? Scope::work_group : Scope::device;
        const Scope of_a = std::min(a.scope, widest);
        const Scope of_b = std::min(b.scope, widest);
        return share(std::min(of_a, of_b), a, b) && (is_lenient_ || of_a == of_b);
    }

    [[nodiscard]] bool conflict(const Event& a, const Event& b) const {
        return overlap(a, b) && (a.writes() || b.writes()) &&
               !(a.is_atomic() && b.is_atomic() && are_inclusive(a, b, a.spaces));
    }

    /// OpenCL C 2.0 ignores a barrier's scope for local memory, and 3.0 does not say so.
    [[nodiscard]] bool meet(const Event& entry, const Event& exit, Space space) const {
        if (!entry.is_barrier() || entry.index != exit.index || !entry.releases() || !exit.acquires())
            return false;
        const bool ignores_scope = is_lenient_ && entry.action == Action::barrier && space == in_local;
        return (entry.spaces & space) != 0 &&
               share(ignores_scope ? Scope::work_group : std::min(entry.scope, Scope::work_group), entry,
                     exit);
    }

    /// Whether `read` takes its value from the release sequence that `write` heads, or would head.
    [[nodiscard]] bool reads_from(const Event& read, const Event& write) const {
        if (!read.reads_atomically() || !write.is_atomic() || !write.writes() || !overlap(read, write))
            return false;
        if (!is_lenient_ && !are_inclusive(read, write, read.spaces)) return false;
        return read.is_logged() ? write.seen < read.seen : is_lenient_;
    }

    /// Whether a release and an acquire, joined by an atomic object in `carrier`, order `space`.
    [[nodiscard]] bool synchronize(const Event& release, const Event& acquire, Space carrier,
                                   Space space) const {
        if (!release.releases() || !acquire.acquires() || !are_inclusive(release, acquire, carrier))
            return false;
        const unsigned common = release.spaces & acquire.spaces;
        const bool are_sequential = release.order == Order::seq_cst && acquire.order == Order::seq_cst;
        if ((common & carrier) != 0 && (space == carrier || common == in_both || are_sequential)) return true;
        const auto covers = [&](const Event& event) {
            return (event.spaces & space) != 0 || event.order == Order::seq_cst;
        };
        return is_lenient_ && covers(release) && covers(acquire);
    }

    /// The atomic itself, and its work-item's fences before it or after it.
    [[nodiscard]] std::vector<std::size_t> with_fences(std::size_t atomic, bool earlier) const {
        std::vector<std::size_t> found{atomic};
        for (std::size_t other = 0; other < events_.size(); ++other) {
            const Event& event = events_[other];
            if (!event.is_access() && event.item == events_[atomic].item && (other < atomic) == earlier)
                found.push_back(other);
        }
        return found;
    }

    void add_synchronization(std::size_t write, std::size_t read, Space space, Relation& before) const {
        for (const std::size_t release : with_fences(write, true)) {
            for (const std::size_t acquire : with_fences(read, false)) {
                if (synchronize(events_[release], events_[acquire], events_[read].spaces, space))
                    before[release].set(acquire);
            }
        }
    }

    [[nodiscard]] Relation happens_before(Space space) const {
        Relation before(events_.size());
        for (std::size_t from = 0; from < events_.size(); ++from) {
            for (std::size_t to = 0; to < events_.size(); ++to) {
                const Event& a = events_[from];
                const Event& b = events_[to];
                if (a.item == b.item ? from < to : meet(a, b, space)) before[from].set(to);
                if (a.item != b.item && reads_from(b, a)) add_synchronization(from, to, space, before);
            }
        }
        for (std::size_t middle = 0; middle < before.size(); ++middle) {
            for (auto& later : before) {
                if (later[middle]) later |= before[middle];
            }
        }
        return before;
    }

    std::vector<Event> events_;
    bool is_lenient_;
};

}  // namespace

std::map<std::pair<int, int>, Verdict> races_in(const Kernel& kernel, const Log& log, Reading reading) {
    const Execution execution(events_of(kernel, log), reading);
    std::map<std::pair<int, int>, Verdict> races;
    for (const Space space : {in_local, in_global}) execution.add_races(space, races);
    return races;
}

}  // namespace clarion::test::litmus
