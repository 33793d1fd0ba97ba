#include <algorithm>

#include "instrumented/plugin.hpp"
#include "kernels/bounds.hpp"

namespace clarion::checks::bounds {

namespace {

using namespace instrumented;
using channel::Finding;

/// Without a title, it is the kind and "read" or "write". `detail` ends the message.
Finding describe(const Fault& fault, const std::string& kind, const std::string& title,
                 const std::string& detail) {
    const rewrite::Site& site = fault.site;
    const std::string who = fault.item() + (site.writes ? " wrote" : " read");
    const std::string verb = site.writes ? " write" : " read";
    if (fault.object == nullptr) {
        return {.kind = "out-of-bounds",
                .title = "out-of-bounds" + verb,
                .line = site.line,
                .message =
                    fmt::format("{} address {:#x}{}, through a pointer that is null, unset or into nothing",
                                who, fault.record.offset, means_of(site))};
    }
    return {.kind = kind,
            .title = title.empty() ? kind + verb : title,
            .line = site.line,
            .message = fmt::format("{} {}{}{}", who, fault.part_of_object(), means_of(site), detail)};
}

std::optional<Finding> out_of_bounds(const Fault& fault) {
    const bool is_guessed = (fault.record.object & __CLARION_GUESSED) != 0;
    return describe(fault, "out-of-bounds", "",
                    is_guessed ? ", the nearest object to a pointer of unknown origin" : "");
}

std::optional<Finding> misaligned(const Fault& fault) {
    return describe(fault, "misaligned", "", ", at an address that is not aligned for " + fault.site.type);
}

std::optional<Finding> read_only_write(const Fault& fault) {
    return describe(fault, "read-only-write", "write to a read-only buffer",
                    ", which was created with CL_MEM_READ_ONLY");
}

void note_first_image(const Launch& launch) {
    const channel::Signature& signature = launch.facts->signature;
    const auto image =
        std::ranges::find(signature, channel::Parameter::Role::image, &channel::Parameter::role);
    if (image == signature.end()) return;
    channel::journal::record(
        {.kind = "out-of-bounds",
         .is_note = true,
         .title = "image",
         .kernel = launch.kernel,
         .message = fmt::format("there is no check for accesses to an image, such as {})",
                                launch.opening_for(image - signature.begin()))},
        {{"launched", launch.stack}});
}

void say_what_has_no_guard(Launch& launch, Setup& setup) {
    if (setup.is_first) note_first_image(launch);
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
            .device_code = std::string(kernels::bounds),
            .faults = {{"__CLARION_OUT_OF_BOUNDS", out_of_bounds},
                       {"__CLARION_MISALIGNED", misaligned},
                       {"__CLARION_READ_ONLY_WRITE", read_only_write}},
            .prepare = say_what_has_no_guard};
}

}  // namespace clarion::checks::bounds
