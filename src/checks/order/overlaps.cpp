#include "checks/order/overlaps.hpp"

#include "checks/common/wording.hpp"

namespace clarion::checks::order {

namespace {

/// "bytes 0 to 63 of a buffer of 256 bytes".
std::string bytes_in(const Argument& argument, const Conflict& conflict) {
    const intercept::Object& storage = argument.layout.storage();
    return fmt::format("{} of {}", Layout(storage).part_with(conflict), common::describe_object(storage));
}

void record_overlap(const instrumented::Launch& launch, channel::Finding finding, const Conflict& conflict,
                    const channel::HostPlace& place, const std::string& variant) {
    finding.kernel = launch.kernel;
    finding.launch = launch.number;
    if (!conflict.is_certain) {
        finding.is_note = true;
        finding.message = "it may be that " + finding.message;
        const channel::Omission omission{"overlapping memory",
                                         "it is not known which bytes the launch touches"};
        channel::journal::count_partly_checked_launch(launch.kernel, {&omission, 1});
    }
    channel::journal::record(finding, {{"launched", launch.stack}, place}, variant);
}

}  // namespace

/// One `restrict` is enough: it promises that nothing else reaches what changes.
bool may_break_restrict(const Argument& first, const Argument& second) {
    return (first.use.is_restrict || second.use.is_restrict) && first.position < second.position &&
           &first.layout.storage() == &second.layout.storage() &&
           first.layout.extent.overlaps(second.layout.extent) &&
           can_conflict(first.use.possible, second.use.possible);
}

bool may_write(const Argument& argument, const ReadMapping& mapping) {
    return mapping.argument == argument.position && (argument.use.possible & writing_kinds) != 0;
}

void check_restrict(const instrumented::Launch& launch, const Argument& first, const Argument& second) {
    if (!may_break_restrict(first, second)) return;
    const std::optional<Conflict> conflict = find_conflict(first.footprint, second.footprint);
    if (!conflict) return;
    const auto named = [&](const Argument& argument) {
        return launch.opening_for(argument.position) + (argument.use.is_restrict ? ", restrict)" : ")");
    };
    const intercept::Object& storage = first.layout.storage();
    record_overlap(launch,
                   {.kind = "arg-alias",
                    .title = "restrict arguments overlap",
                    .message = fmt::format("the kernel {} {} through {}, and {} the same through {}; pass "
                                           "separate memory, or drop 'restrict'",
                                           verb_of(conflict->first), bytes_in(first, *conflict), named(first),
                                           verb_of(conflict->second), named(second))},
                   *conflict, {std::string(storage.noun) + " created", storage.created},
                   fmt::format("{} {} {} {}", first.position, launch.arguments[first.position].object->noun,
                               second.position, launch.arguments[second.position].object->noun));
}

void check_mapping(const instrumented::Launch& launch, const Argument& argument, const ReadMapping& mapping) {
    if (!may_write(argument, mapping)) return;
    const std::optional<Conflict> conflict =
        find_conflict(argument.footprint, {{Kind::read, Touch::Share::all, mapping.bytes}});
    if (!conflict) return;
    record_overlap(
        launch,
        {.kind = "api-error",
         .title = "write to memory that is mapped for reading",
         .message = fmt::format("the kernel writes {} through {}), while that is mapped for "
                                "reading; unmap it first",
                                bytes_in(argument, *conflict), launch.opening_for(argument.position))},
        *conflict, {"mapped", mapping.mapped}, std::to_string(argument.position));
}

}  // namespace clarion::checks::order
