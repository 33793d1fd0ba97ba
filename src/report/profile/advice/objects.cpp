#include <sys/mman.h>

#include "channel/clock.hpp"
#include "report/profile/advice/adviser.hpp"

namespace clarion::report::profile {

namespace {

/// It differs tenfold between a bare machine and a virtual one, so it is measured here.
Nanoseconds time_of_page_fault() {
    static const Nanoseconds time = [] {
        constexpr std::size_t page = 4096;
        constexpr std::size_t pages = 256;  // Too few for a huge page.
        Nanoseconds least = INT64_MAX;
        for (int round = 0; round < 3; ++round) {
            void* memory =
                mmap(nullptr, pages * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            if (memory == MAP_FAILED) return Nanoseconds{0};
            const Nanoseconds start = channel::now();
            for (std::size_t index = 0; index < pages; ++index)
                static_cast<volatile char*>(memory)[index * page] = 1;
            least = std::min(least, channel::now() - start);
            munmap(memory, pages * page);
        }
        return least / static_cast<Nanoseconds>(pages);
    }();
    return time;
}

/// What would not have been spent on an object that was kept.
Nanoseconds cost_of(const Remake& remake, const Adviser& adviser, Tally& tally) {
    const Recording& recording = adviser.recording;
    const Interval& time = recording.profile.calls[remake.call].time;
    if (const Command* first_use = recording.command_of(remake.call)) {
        return remake.kind == ObjectKind::program
                   ? adviser.breakdown.compiling(tally.fresh_part({time.start, first_use->time.start}))
                   : adviser.breakdown.in_driver(time);
    }
    // The copy into new memory would become an upload.
    const Nanoseconds copy = time_to_copy(recording.bytes_of(remake.call));
    const Nanoseconds faults = remake.page_faults > 0 ? remake.page_faults * time_of_page_fault() : 0;
    return std::max<Nanoseconds>(adviser.breakdown.uncovered(time) - copy, 0) + faults;
}

Tallies remade(const Adviser& adviser, ObjectKind kind) {
    Tallies tallies;
    for (const Remake& remake : adviser.recording.remakes) {
        if (remake.kind != kind) continue;
        Tally& tally = tallies[adviser.recording.line_of(remake.made)];
        if (remake.call == remake.made) ++tally.count;
        tally.saving += cost_of(remake, adviser, tally);
    }
    return tallies;
}

}  // namespace

void advise_on_objects(Adviser& adviser) {
    adviser.give("repeated-build", remade(adviser, ObjectKind::program),
                 [](const Tally& tally, const HostLine&) {
                     return Wording{tally.count_of("build", "builds") +
                                        " had the same source, options and device as an earlier one",
                                    "build once, and keep the program or its kernels, with their context"};
                 });
    adviser.give("repeated-build", remade(adviser, ObjectKind::context),
                 [](const Tally& tally, const HostLine&) {
                     return Wording{tally.count_of("context was", "contexts were") +
                                        " made after one for the same devices was released",
                                    "make one context and one queue, and keep them"};
                 });
    Tallies allocations = remade(adviser, ObjectKind::memory);
    std::erase_if(allocations, [](const auto& entry) { return entry.second.count < 3; });
    adviser.give("repeated-allocation", allocations, [](const Tally& tally, const HostLine&) {
        return Wording{tally.count_of("memory object was", "memory objects were") +
                           " made after one of the same size was released",
                       "make it once outside the loop, or take it from a pool"};
    });
}

}  // namespace clarion::report::profile
