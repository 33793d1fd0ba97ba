#include "instrumented/plugin.hpp"

namespace clarion::checks::printf_formats {

namespace {

std::optional<channel::Finding> describe(const instrumented::Fault& fault) {
    return channel::Finding{.kind = "printf-format",
                            .title = "bad printf format",
                            .line = fault.site.line,
                            .message = fault.site.type};
}

}  // namespace

instrumented::Plugin make_host_plugin() {
    constexpr const char* subject = "printf formats";
    return {.subject = subject,
            .faults = {{"__CLARION_BAD_FORMAT", describe}},
            .omissions = {{"__CLARION_UNKNOWN_FORMAT", {subject, "a format is chosen as the kernel runs"}}}};
}

}  // namespace clarion::checks::printf_formats
