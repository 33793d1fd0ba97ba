#include <algorithm>

#include "checks/bounds/proof/variants.hpp"
#include "instrumented/plugin.hpp"
#include "instrumented/provenance.hpp"
#include "kernels/bounds.hpp"
#include "kernels/sweeps.hpp"

namespace clarion::checks::bounds {

namespace {

using namespace instrumented;
using channel::Finding;

/// `detail` ends the message.
Finding describe(const Fault& fault, bool writes, const std::string& kind, const std::string& title,
                 const std::string& detail) {
    const rewrite::Site& site = fault.site;
    const std::string who = fault.item() + (writes ? " wrote" : " read");
    Finding finding{.kind = kind, .title = title, .line = site.line};
    if (fault.object != nullptr) {
        finding.message = fmt::format("{} {}{}{}", who, fault.part_of_object(), means_of(site), detail);
    } else {
        finding.kind = "out-of-bounds";
        finding.title = writes ? "out-of-bounds write" : "out-of-bounds read";
        finding.message =
            fmt::format("{} address {:#x}{}, through a pointer that is null, unset or into nothing", who,
                        fault.record.offset, means_of(site));
    }
    if (fault.ended_loop != nullptr) {
        finding.title.insert(0, "runaway ");
        finding.message += fmt::format("; the loop {} went on and on like that, so it was ended",
                                       at_line(fault.ended_loop->line));
    }
    return finding;
}

/// The title is the kind, and "read" or "write".
Finding describe(const Fault& fault, const std::string& kind, const std::string& detail) {
    return describe(fault, fault.site.writes, kind, kind + (fault.site.writes ? " write" : " read"), detail);
}

/// A range that is too large takes one work-item just past the end of several objects.
std::string cause_of_overrun(const Fault& fault) {
    const Record& record = fault.record;
    if (static_cast<std::int64_t>(record.offset) < 0) return "before " + fault.opening;
    return "past " + fault.opening +
           (record.offset < record.object_size + 64 ? "\nend at " + fault.item() : "");
}

std::optional<Finding> out_of_bounds(const Fault& fault) {
    const bool is_guessed = (fault.record.object & __CLARION_GUESSED) != 0;
    Finding finding = describe(fault, "out-of-bounds",
                               is_guessed ? ", the nearest object to a pointer of unknown origin" : "");
    if (fault.object != nullptr) finding.cause = cause_of_overrun(fault);
    return finding;
}

/// "for float4".
std::string alignment_needed(const rewrite::Site& site) {
    return site.builtin.starts_with("intel_sub_group") ? fmt::format("to {} bytes", site.constant)
                                                       : "for " + site.type;
}

std::optional<Finding> misaligned(const Fault& fault) {
    return describe(fault, "misaligned",
                    ", at an address that is not aligned " + alignment_needed(fault.site));
}

std::optional<Finding> aligned_by_chance(const Fault& fault) {
    const std::string cure =
        fault.argument != nullptr
            ? fmt::format("let it point to a type that is aligned to {} bytes", fault.site.constant)
            : fmt::format("add __attribute__((aligned({})))", fault.site.constant);
    return describe(fault, "misaligned",
                    fmt::format(", whose declaration does not promise that it is aligned {}; {}",
                                alignment_needed(fault.site), cure));
}

std::optional<Finding> read_only_write(const Fault& fault) {
    return describe(fault, true, "read-only-write", "write to a read-only buffer",
                    ", which was created with CL_MEM_READ_ONLY");
}

std::optional<Finding> write_only_read(const Fault& fault) {
    return describe(fault, false, "write-only-read", "read of a write-only buffer",
                    ", which was created with CL_MEM_WRITE_ONLY");
}

bool may_read_write_only(const Launch& launch) {
    for (int position = 0; position < std::ssize(launch.arguments); ++position) {
        if (!is_write_only(launch.arguments[position])) continue;
        const auto unread = launch.facts->noted.find("never read");
        if (unread == launch.facts->noted.end() ||
            std::ranges::count(unread->second, position, &rewrite::Site::constant) == 0)
            return true;
    }
    return false;
}

std::string definitions(const Launch& launch, bool is_only_build) {
    std::string text = is_only_build ? "" : definitions_without_proved_guards(launch);
    if (is_only_build || may_read_write_only(launch)) text += "#define __CLARION_HAS_WRITE_ONLY 1\n";
    return text;
}

void say_what_has_no_guard(Launch& launch, Setup& /*setup*/) {
    // A kernel may call any function of the units that it was linked with.
    std::string access = launch.facts->opaque_access;
    for (const rewrite::Unit& unit : launch.recipe->units) {
        if (access.empty() && launch.recipe->units.size() > 1) access = unit.opaque_access;
    }
    if (!access.empty())
        launch.omissions.push_back(
            {"some accesses", "the checker cannot tell what memory is used by " + access});
    for (std::size_t position = 0; position < launch.arguments.size(); ++position) {
        if (Region(launch.arguments[position]).is_unbounded)
            launch.omissions.push_back(
                {"some accesses", launch.opening_for(position) +
                                      ") points into the host's own memory, where bounds are not known"});
    }
}

}  // namespace

instrumented::Plugin make_host_plugin() {
    return {.subject = "bounds",
            .device_code = fmt::format("{}{}", kernels::bounds, kernels::sweeps),
            .faults = {{"__CLARION_OUT_OF_BOUNDS", out_of_bounds},
                       {"__CLARION_MISALIGNED", misaligned},
                       {"__CLARION_ALIGNED_BY_CHANCE", aligned_by_chance},
                       {"__CLARION_READ_ONLY_WRITE", read_only_write},
                       {"__CLARION_WRITE_ONLY_READ", write_only_read}},
            .definitions = definitions,
            .prepare = say_what_has_no_guard};
}

}  // namespace clarion::checks::bounds
