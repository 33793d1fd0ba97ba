#include "checks/uninit/private/findings.hpp"

#include <fmt/format.h>

#include "kernels/marks.hpp"

namespace clarion::checks::uninit {

namespace {

using channel::Finding;
using instrumented::Fault;

/// "bytes 4 to 7 of element 0 of 'v' (private, 1 float4)".
std::string private_part(const Fault& fault) {
    const std::uint64_t element = fault.object->element_size;
    const std::uint64_t first = fault.record.offset % element;
    const std::uint64_t size = fault.record.size;
    if (size == element || first + size > element) return fault.part_of_object();
    return size == 1 ? fmt::format("byte {} of {}", first, fault.part_of_object())
                     : fmt::format("bytes {} to {} of {}", first, first + size - 1, fault.part_of_object());
}

/// For a value that went elsewhere before it met its `fate`. See __clarion_count_mark().
Finding describe_travelled(const Fault& fault, std::string_view fate) {
    const rewrite::Site& read = fault.site;
    const rewrite::Site* use = fault.site_numbered(fault.record.offset);
    const bool is_apart =
        use != nullptr && (use->line.number != read.line.number || use->line.file != read.line.file);
    return {.kind = "uninitialized",
            .title = "uninitialised read",
            .line = read.line,
            .message = fmt::format(
                "{} read {} nothing had written, and {}{}", fault.item(),
                read.constant != 0 ? "a part of '" + read.type + "' that" : "'" + read.type + "', which",
                fate, is_apart ? " " + instrumented::at_line(use->line) : ""),
            .other_line = is_apart ? use->line : channel::SourceLine{}};
}

std::optional<Finding> describe_private(const Fault& fault) {
    if (fault.object == nullptr) return describe_travelled(fault, "used the value");
    return Finding{
        .kind = "uninitialized",
        .title = "uninitialised read",
        .line = fault.site.line,
        .message = fmt::format("{} read {}, which nothing had written", fault.item(), private_part(fault))};
}

std::optional<Finding> describe_partial(const Fault& fault) {
    Finding note = describe_travelled(fault, "stored it along with written ones");
    note.is_note = true;
    note.title = "partly written value stored";
    return note;
}

}  // namespace

void add_private_memory(instrumented::Plugin& plugin) {
    const std::string left_out = "uninitialised reads of private memory";
    plugin.device_code += kernels::marks;
    plugin.faults.insert(plugin.faults.end(), {{"__CLARION_UNWRITTEN_PRIVATE", describe_private},
                                               {"__CLARION_PARTLY_WRITTEN", describe_partial}});
    plugin.omissions.insert(
        plugin.omissions.end(),
        {{"__CLARION_LOST_PRIVATE_WRITE",
          {left_out, "it wrote through a pointer whose variable is not known"}},
         {"__CLARION_LARGE_PRIVATE", {left_out, "a variable of more than 64 KiB is left out"}}});
}

}  // namespace clarion::checks::uninit
