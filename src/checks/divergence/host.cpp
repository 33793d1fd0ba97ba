#include "instrumented/plugin.hpp"
#include "kernels/divergence.hpp"

namespace clarion::checks::divergence {

namespace {

using namespace instrumented;
using channel::Finding;

/// The site names its built-in only for an async copy or its wait.
std::optional<Finding> describe(const Fault& fault) {
    const bool is_barrier = fault.site.builtin.empty();
    return Finding{
        .kind = is_barrier ? "barrier-divergence" : "async-copy",
        .title = is_barrier ? "divergent barrier" : "divergent " + fault.site.builtin,
        .line = fault.site.line,
        .message = fmt::format("{} and {} of one group went different ways {}, on their way to this {}, "
                               "so the group was stopped there",
                               fault.item_numbered(fault.item_number()), fault.item_numbered(fault.other()),
                               at_line(fault.site.branch), is_barrier ? "barrier" : "call"),
        .other_line = fault.site.branch};
}

}  // namespace

instrumented::Plugin make_host_plugin() {
    return {.device_code = std::string(kernels::divergence), .faults = {{"__CLARION_DIVERGENCE", describe}}};
}

}  // namespace clarion::checks::divergence
