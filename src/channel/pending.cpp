#include "channel/pending.hpp"

#include <unistd.h>

#include <new>

#include "channel/clock.hpp"
#include "channel/interned.hpp"
#include "channel/journal_entries.hpp"

namespace clarion::channel::journal {

namespace {

/// The count of the site's entry of that type, which starts at 0. Null where there is no room.
Counter* pending_count(EntryType type, const Finding& finding, const std::vector<HostPlace>& places,
                       std::string_view variant) {
    Header* header = mapped();
    if (header == nullptr) return nullptr;
    Entry* entry = count_site(*header, type, site_for(type, site_of(finding, places, variant)), 0,
                              [&] { return stored_form(finding, places, variant); });
    return entry != nullptr ? &entry->count : nullptr;
}

Counter* launch_count(EntryType type, std::string_view kernel, const CallStack& stack) {
    return pending_count(type, {.kernel = std::string(kernel)}, {{"launched", stack}}, {});
}

template <class Find>
Pending add_to_count(std::uint64_t amount, Find find) try {
    Counter* count = find();
    if (count != nullptr) *count += amount;
    return Pending(count, {amount});
} catch (const std::bad_alloc&) {
    return {};
}

}  // namespace

Pending open_launch(std::string_view kernel, const CallStack& stack) {
    struct Known {
        std::string kernel;
        CallStack stack;
        Counter* count;
    };
    static constinit Interned<Known> places;
    const auto fits = [&](const Known& known) { return known.kernel == kernel && known.stack == stack; };
    const auto make = [&] {
        return Known{std::string(kernel), stack, launch_count(EntryType::open_launch, kernel, stack)};
    };
    const std::size_t hash = stack.hash() ^ std::hash<std::string_view>{}(kernel);
    return add_to_count(1, [&] { return places.find_or_add(hash, fits, make).count; });
}

Pending running_launch(std::string_view kernel, const CallStack& stack) {
    return add_to_count(1, [&] { return launch_count(EntryType::running_launch, kernel, stack); });
}

Pending record_for_now(const Finding& finding, const std::vector<HostPlace>& places,
                       std::string_view variant) {
    return add_to_count(finding.count,
                        [&] { return pending_count(EntryType::early_finding, finding, places, variant); });
}

Pending busy_with(std::string_view activity) {
    Header* header = mapped();
    if (header == nullptr) return {};
    const std::uint64_t since = now();
    for (Activity& slot : header->activities) {
        if (std::uint64_t free = 0; !slot.since.compare_exchange_strong(free, since)) continue;
        slot.process = getpid();
        slot.text[activity.copy(slot.text.data(), slot.text.size() - 1)] = '\0';
        return Pending(&slot.since, {since});
    }
    return {};
}

}  // namespace clarion::channel::journal
