#include "instrumented/faults.hpp"

#include <algorithm>

#include "channel/journal.hpp"
#include "instrumented/group_faults.hpp"
#include "instrumented/shadow.hpp"

namespace clarion::check {

namespace {

using report::Offender;

Finding describe_bad_access(const Offence& offence) {
    const Offender& offender = offence.offender;
    const Site& site = offence.site;
    const std::string verb = site.writes ? "write" : "read";
    Finding finding{.kind = "out-of-bounds", .title = "out-of-bounds " + verb, .line = site.line};
    const std::string who = fmt::format("work-item ({}, {}, {}) {}", offender.item[0], offender.item[1],
                                        offender.item[2], site.writes ? "wrote" : "read");
    if (offence.object == nullptr) {
        finding.message =
            fmt::format("{} address {:#x}{}, through a pointer that is null, unset or into nothing", who,
                        static_cast<std::uint64_t>(offender.offset), means_of(site));
        return finding;
    }
    finding.message = fmt::format("{} {}{}", who, offence.part_of_object(), means_of(site));
    if (offence.fault == report::misaligned) {
        finding.kind = "misaligned";
        finding.title = "misaligned " + verb;
        finding.message += ", at an address that is not aligned for " + site.type;
    } else if (offence.fault == report::read_only_write) {
        finding.kind = "read-only-write";
        finding.title = "write to a read-only buffer";
        finding.message += ", which was created with CL_MEM_READ_ONLY";
    } else if ((offender.object & report::guessed_bit) != 0) {
        finding.message += ", the nearest object to a pointer of unknown origin";
    }
    return finding;
}

Finding describe_uninitialized(const Offence& offence) {
    return {.kind = "uninitialized",
            .title = "uninitialised read",
            .line = offence.site.line,
            .message = fmt::format("{} read {}{}, which nothing had written",
                                   offence.item_numbered(offence.offender.item_number()),
                                   offence.part_of_object(), means_of(offence.site))};
}

Finding describe(const Offence& offence) {
    if (offence.fault == report::divergence) return describe_divergence(offence);
    if (offence.fault < report::uninitialized || offence.object == nullptr)
        return describe_bad_access(offence);
    return offence.fault == report::uninitialized ? describe_uninitialized(offence) : describe_race(offence);
}

/// A write that the checker had not seen at the launch may still have come before it.
bool is_in_doubt(const Offence& offence) {
    return offence.fault == report::uninitialized && offence.launch.may_miss_writes &&
           offence.argument != nullptr && offence.argument->written;
}

void leave_in_doubt(Launched& launch, const Argument& argument) {
    const std::string reason = fmt::format(
        "it read bytes of {}) that seem unwritten, but a user event or an extension function may have put a "
        "write before it",
        launch.opening_for(&argument - launch.arguments.data()));
    if (std::ranges::find(launch.omissions, reason, &Omission::reason) == launch.omissions.end())
        launch.omissions.push_back({name_of(ShadowChecks{.uninit = true}), reason});
}

Offender earliest_offender(const report::Head& head, const report::Tally& tally) {
    const auto order = [](const Offender& offender) {
        return std::tuple{offender.launch, offender.item[2], offender.item[1], offender.item[0]};
    };
    Offender earliest = tally.first;
    for (const Offender& spare :
         std::span(head.spares).first(std::min<std::size_t>(head.spares_taken, head.spares.size()))) {
        if (spare.tally == earliest.tally && order(spare) < order(earliest)) earliest = spare;
    }
    return earliest;
}

}  // namespace

void record_faults(std::span<Launched> launches, const report::Head& head,
                   std::span<const report::Tally> tallies) {
    for (std::size_t number = 0; number < tallies.size(); ++number) {
        const report::Tally& tally = tallies[number];
        const std::uint64_t count = std::uint64_t{tally.count_high} << 32U | tally.count_low;
        if (count == 0) continue;
        // What no check guards, such as inline assembly, can write over the report.
        Offender offender = earliest_offender(head, tally);
        offender.tally = static_cast<std::uint32_t>(number);
        Launched& launch = launches[offender.launch < launches.size() ? offender.launch : 0];
        const Offence offence(offender, launch, head);
        if (is_in_doubt(offence)) {
            leave_in_doubt(launch, *offence.argument);
            continue;
        }

        Finding finding = describe(offence);
        finding.kernel = launch.kernel;
        finding.count = count;
        std::vector<HostPlace> places{{"launched", launch.stack}};
        if (offence.argument != nullptr && offence.argument->created.addresses[0] != nullptr)
            places.push_back({"buffer created", offence.argument->created});
        journal::record(finding, places,
                        fmt::format("{} {}", offence.object != nullptr ? offence.object->name : "",
                                    finding.other_line.number));
    }
}

}  // namespace clarion::check
