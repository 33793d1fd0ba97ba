#include "instrumented/plugin.hpp"
#include "kernels/numeric.hpp"

namespace clarion::checks::numeric {

namespace {

std::optional<channel::Finding> describe(const instrumented::Fault& fault) {
    const rewrite::Site& site = fault.site;
    return channel::Finding{
        .kind = "arithmetic",
        .title = "integer division by zero",
        .line = site.line,
        .message = fmt::format("{} used '{}' with a divisor of 0{}", fault.item(), site.builtin,
                               site.type.empty() ? "" : " in a lane of its " + site.type)};
}

}  // namespace

instrumented::Plugin make_host_plugin() {
    return {.subject = "divisions",
            .device_code = std::string(kernels::numeric),
            .faults = {{"__CLARION_DIVISION_BY_ZERO", describe}}};
}

}  // namespace clarion::checks::numeric
