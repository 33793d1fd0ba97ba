#include "checks/order/history.hpp"

#include <fmt/core.h>

#include "channel/journal.hpp"
#include "channel/loaded_module.hpp"
#include "checks/common/wording.hpp"

namespace clarion::checks::order {

/// A storage, as a finding names it. The storage itself may be gone by then.
struct Subject {
    std::optional<Layout> layout;  ///< None for the host's memory.
    std::string description;
    channel::HostPlace created;
};

struct History {
    std::shared_ptr<const Subject> subject;
    std::vector<std::shared_ptr<Access>> accesses;  ///< In the order of their starts.
};

namespace {

/// A lone in-order queue needs a history only in case another queue comes.
constexpr std::size_t longest_history = 1024;
constexpr std::size_t longest_lone_history = 8;

struct HistoryOfStorage {
    explicit HistoryOfStorage(const intercept::Object& storage)
        : history(std::make_shared<History>(History{std::make_shared<Subject>(
              Subject{Layout(storage),
                      common::describe_object(storage),
                      {std::string(storage.noun) + " created", storage.created}})})) {}

    std::shared_ptr<History> history;
};

const Footprint& footprint_of(Access& access) {
    if (!access.footprint) access.footprint = estimate(access.use, access.extent);
    return *access.footprint;
}

std::string name_of(const Issued& command) {
    return command.kernel.empty() ? std::string(command.function)
                                  : fmt::format("kernel '{}'", command.kernel);
}

std::string actor_of(const Access& access) {
    return name_of(*access.command) +
           (access.argument ? fmt::format(" (argument {})", *access.argument) : "");
}

std::string cure_for(const Issued& first, const Issued& second) {
    const std::string event = first.has_event
                                  ? fmt::format("put the event of {}", name_of(first))
                                  : fmt::format("have {} give an event, and put that", name_of(first));
    return fmt::format("{} in the wait list of {}, or {}", event,
                       name_of(first) == name_of(second) ? "the later one" : name_of(second),
                       first.queue == second.queue ? "queue a barrier between them"
                                                   : "call clFinish on the first queue between them");
}

/// Tells one call from another, and is the same in every process.
std::string site_of(const Issued& command) {
    std::string site;
    for (const void* address : command.stack.addresses) {
        if (address != nullptr) site += fmt::format("{:x} ", channel::locate(address).offset);
    }
    return site;
}

void record_race(const Access& first, const Access& second, const Conflict& conflict) {
    const Issued& earlier = *first.command;
    const Issued& later = *second.command;
    const Subject& subject = *first.subject;
    std::vector<channel::HostPlace> places{{later.kernel.empty() ? "called" : "launched", later.stack},
                                           {"the other command queued", earlier.stack},
                                           subject.created};
    std::erase_if(places,
                  [](const channel::HostPlace& place) { return place.stack == channel::CallStack{}; });
    const std::string part = subject.layout
                                 ? subject.layout->part_with(conflict)
                                 : common::count_of(conflict.bytes.end - conflict.bytes.begin, "byte");
    const std::string message = fmt::format(
        "{} {} {} of {}, which {} {} {}, and nothing orders them; {}", actor_of(second),
        verb_of(conflict.second), part, subject.description, actor_of(first), verb_of(conflict.first),
        earlier.queue == later.queue ? "in the same out-of-order queue" : "on another queue",
        cure_for(earlier, later));
    channel::journal::record(
        {.kind = "command-race",
         .is_note = !conflict.is_certain,
         .title = conflict.is_certain ? "race between commands" : "possible race between commands",
         .kernel = later.kernel.empty() ? earlier.kernel : later.kernel,
         .message = conflict.is_certain ? message : "it may be that " + message},
        places, fmt::format("{} {} {}", actor_of(first), actor_of(second), site_of(earlier)));
}

/// False if the second has had its omission already.
bool omit(const Access& first, Access& second, const char* reason) {
    if (std::exchange(second.is_omitted, true)) return false;
    const std::string& kernel = (second.argument ? second : first).command->kernel;
    const channel::Omission omission{"the order of commands", reason};
    channel::journal::count_partly_checked_launch(kernel.empty() ? second.command->function : kernel,
                                                  {&omission, 1});
    return true;
}

/// An access is reported once, or a queue of them would be for every pair.
void judge(Access& first, Access& second, bool is_order_in_doubt) {
    if (second.has_raced) return;
    std::optional<Conflict> conflict = find_conflict(footprint_of(first), footprint_of(second));
    if (!conflict) return;
    conflict->is_certain &= !is_order_in_doubt;
    second.has_raced = conflict->is_certain;
    const char* doubt =
        is_order_in_doubt ? "an extension's command, or a wait for over 1,024 events, may order two commands"
                          : "it is not known whether two unordered commands touch the same bytes";
    if (conflict->is_certain || omit(first, second, doubt)) record_race(first, second, *conflict);
}

void compare(const std::shared_ptr<Access>& one, const std::shared_ptr<Access>& other,
             bool is_order_in_doubt) {
    if (one->is_being_measured) {
        one->rivals.emplace_back(other, is_order_in_doubt);
    } else if (other->is_being_measured) {
        other->rivals.emplace_back(one, is_order_in_doubt);
    } else if (one->command->stamp.number < other->command->stamp.number) {
        judge(*one, *other, is_order_in_doubt);
    } else {
        judge(*other, *one, is_order_in_doubt);
    }
}

/// For an access that follows the earlier: whether whatever races with that races with it too.
bool supersedes(Access& later, Access& earlier) {
    if (later.is_being_measured || earlier.is_being_measured || earlier.folded.kinds != 0) return false;
    if (earlier.use.possible == 0) return true;
    if (earlier.extent.begin < later.extent.begin || earlier.extent.end > later.extent.end) return false;
    // Untracked launches on one queue come here, and should not have to make footprints.
    if (!later.footprint && !earlier.footprint && earlier.extent.begin == later.extent.begin &&
        earlier.extent.end == later.extent.end)
        return (earlier.use.written_out & ~later.use.written_out) == 0 &&
               (earlier.use.possible & ~later.use.possible) == 0;
    return later.footprint && covers(*later.footprint, footprint_of(earlier));
}

/// The oldest access is folded into the next on its lane, which from then on may touch all that either may.
void shorten(History& history) {
    auto& accesses = history.accesses;
    const std::shared_ptr<Access> oldest = accesses.front();
    accesses.erase(accesses.begin());
    if (!history.subject->layout)
        return;  // The host's blocks lie too far apart for one range to say anything.
    const auto next = std::ranges::find_if(accesses, [&](const auto& access) {
        return access->command->stamp.lane == oldest->command->stamp.lane;
    });
    Access& heir = next != accesses.end() ? **next : *accesses.front();
    Extent& folded = heir.folded.bytes;
    for (const auto& [kinds, bytes] :
         {oldest->folded, Access::Folded{oldest->use.possible, oldest->extent}}) {
        if (kinds == 0) continue;
        folded = heir.folded.kinds == 0
                     ? bytes
                     : Extent{std::min(folded.begin, bytes.begin), std::max(folded.end, bytes.end)};
        heir.folded.kinds |= kinds;
    }
}

void add_to(History& history, const std::shared_ptr<Access>& access, const timeline::Start& order) {
    std::erase_if(history.accesses, [&](const std::shared_ptr<Access>& earlier) {
        const timeline::Stamp& stamp = earlier->command->stamp;
        if (earlier->command == access->command) return false;
        if (order.follows(stamp)) return timeline::is_past(stamp) || supersedes(*access, *earlier);
        if (can_conflict(earlier->use.possible, access->use.possible) &&
            earlier->extent.overlaps(access->extent))
            compare(earlier, access, timeline::is_in_doubt(stamp));
        if (can_conflict(earlier->folded.kinds, access->use.possible) &&
            earlier->folded.bytes.overlaps(access->extent))
            omit(*earlier, *access, "too many commands on the same memory had yet to be waited for");
        return false;
    });
    history.accesses.push_back(access);
    if (history.accesses.size() > (access->command->has_company ? longest_history : longest_lone_history))
        shorten(history);
}

}  // namespace

Access::Access(const Issued& issued, const Layout& layout)
    : command(&issued),
      extent(layout.extent),
      destination(layout.storage().state<HistoryOfStorage>(layout.storage()).history) {}

Access::Access(const Issued& issued) : command(&issued) {
    // Never destroyed, since calls come during exit too.
    static const auto* const of_host = new std::shared_ptr<History>(std::make_shared<History>(
        History{std::make_shared<Subject>(Subject{.description = "the host's memory"})}));
    destination = *of_host;
}

void start(const std::shared_ptr<Issued>& command, const timeline::Start& order) {
    command->stamp = order.stamp;
    for (Access& access : command->accesses) {
        const std::shared_ptr<History> history = std::move(access.destination);
        access.subject = history->subject;
        if (access.is_being_measured) access.history = history;
        add_to(*history, {command, &access}, order);
    }
}

void settle(const std::shared_ptr<Access>& access, Footprint footprint) {
    access->is_being_measured = false;
    access->set(std::move(footprint));
    for (const auto& [rival, is_order_in_doubt] : std::exchange(access->rivals, {}))
        compare(access, rival, is_order_in_doubt);
    const std::shared_ptr<History> history = access->history.lock();
    if (!history) return;
    const timeline::Stamp& own = access->command->stamp;
    std::erase_if(history->accesses, [&](const std::shared_ptr<Access>& other) {
        const timeline::Stamp& stamp = other->command->stamp;
        return stamp.lane == own.lane && stamp.number < own.number && supersedes(*access, *other);
    });
}

void Access::set(Footprint touches) {
    use = {};
    extent = {touches.empty() ? 0 : SIZE_MAX, 0};
    for (const Touch& touch : touches) {
        use.possible |= bit_of(touch.kind);
        extent = {std::min(extent.begin, touch.bytes.hull().begin),
                  std::max(extent.end, touch.bytes.hull().end)};
    }
    footprint = std::move(touches);
}

}  // namespace clarion::checks::order
