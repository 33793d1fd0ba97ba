#include "instrumented/plugin.hpp"
#include "kernels/copies.hpp"
#include "kernels/copy_layout.hpp"

namespace clarion::checks::async_copies {

namespace {

using namespace instrumented;
using channel::Finding;
using channel::SourceLine;

#include "checks/async_copies/copy_layout.h"

std::uint32_t reason_of(const Fault& fault) {
    return static_cast<std::uint32_t>(fault.other());
}

SourceLine line_of_copy(const Fault& fault) {
    const rewrite::Site* copy = fault.site_numbered((fault.other() >> 32U) - 1);
    return copy != nullptr ? copy->line : SourceLine{};
}

Finding finding_at(const Fault& fault, std::string title, std::string message, SourceLine other_line = {}) {
    return {.kind = "async-copy",
            .title = std::move(title),
            .line = fault.site.line,
            .message = std::move(message),
            .other_line = std::move(other_line)};
}

std::string group_of(const Fault& fault) {
    return "the group of " + fault.item_numbered(fault.item_number());
}

std::optional<Finding> describe_conflict(const Fault& fault) {
    const SourceLine copy = line_of_copy(fault);
    return finding_at(
        fault, "access during an async copy",
        fmt::format("{} {} {}{} before it had awaited the async copy {}, which {} there",
                    fault.item_numbered(fault.item_number()), fault.site.writes ? "wrote" : "read",
                    fault.part_of_object(), means_of(fault.site), at_line(copy),
                    reason_of(fault) == __CLARION_USES_DESTINATION ? "writes" : "reads"),
        copy);
}

std::optional<Finding> describe_unawaited(const Fault& fault) {
    return finding_at(fault, "async copy that is never awaited",
                      group_of(fault) + " left the kernel with no wait_group_events on this copy's event");
}

std::optional<Finding> describe_misuse(const Fault& fault) {
    const std::string title = "bad call of " + fault.site.builtin;
    const auto passed = [&](const std::string& what, const SourceLine& other_line = {}) {
        return finding_at(fault, title, group_of(fault) + " passed " + what, other_line);
    };
    switch (reason_of(fault)) {
        case __CLARION_EVENT_IS_UNSET:
            return passed("an event that no copy gave: its variable was never set");
        case __CLARION_EVENT_IS_RELEASED:
            return passed(fmt::format("the event of the async copy {}, which an earlier wait had released",
                                      at_line(line_of_copy(fault))),
                          line_of_copy(fault));
        case __CLARION_LIST_IS_SHORT: return passed("a count of more events than the list holds");
        case __CLARION_STRIDE_IS_ZERO: return passed("a stride of 0");
        default:
            return finding_at(
                fault, title,
                fmt::format(
                    "{} and {} of one group passed different arguments, so the group was stopped there",
                    fault.item_numbered(fault.item_number()), fault.item_numbered(fault.other() >> 32U)));
    }
}

/// Loops do this in their first turn. Where it hides a lost event, that event's copy is reported.
std::optional<Finding> describe_idle_wait(const Fault& fault) {
    Finding note = finding_at(fault, "wait for no copy",
                              group_of(fault) + " waited on the event 0, for which OpenCL defines no wait");
    note.is_note = true;
    return note;
}

}  // namespace

instrumented::Plugin make_host_plugin() {
    const char* subject = "async copies";
    return {
        .device_code = std::string(kernels::copy_layout).append(kernels::copies),
        .faults = {{"__CLARION_COPY_CONFLICT", describe_conflict},
                   {"__CLARION_COPY_UNAWAITED", describe_unawaited},
                   {"__CLARION_COPY_MISUSE", describe_misuse},
                   {"__CLARION_WAIT_FOR_NOTHING", describe_idle_wait}},
        .omissions = {
            {"__CLARION_LACKED_COPY_ROOM",
             {subject, fmt::format("a group had more than {} in flight, or one with a stride over 32 bits",
                                   __CLARION_MOST_COPIES)}},
            {"__CLARION_COPY_ACROSS_KERNELS", {subject, "it called a kernel while a copy was in flight"}},
            {"__CLARION_UNKNOWN_COPY", {subject, "it uses an extension's functions for them"}}}};
}

}  // namespace clarion::checks::async_copies
