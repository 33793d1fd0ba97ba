#include "instrumented/plugin.hpp"
#include "kernels/divergence.hpp"

namespace clarion::checks::divergence {

namespace {

using namespace instrumented;
using channel::Finding;

std::optional<Finding> describe(const Fault& fault) {
    return Finding{
        .kind = "barrier-divergence",
        .title = "divergent barrier",
        .line = fault.site.line,
        .message = fmt::format("{} and {} of one group went different ways {}, on their way to this barrier, "
                               "so the group was stopped there",
                               fault.item_numbered(fault.item_number()), fault.item_numbered(fault.other()),
                               at_line(fault.site.branch)),
        .other_line = fault.site.branch};
}

}  // namespace

instrumented::Plugin make_host_plugin() {
    return {.device_code = std::string(kernels::divergence), .faults = {{"__CLARION_DIVERGENCE", describe}}};
}

}  // namespace clarion::checks::divergence
