// The check that left the accesses out words the finding, from Fault::ended_loop.

#include <algorithm>

#include "instrumented/plugin.hpp"
#include "kernels/runaway.hpp"

namespace clarion::checks::runaway {

namespace {

using namespace instrumented;

/// Whether an argument that limits a counted loop is huge, and more than any buffer has bytes. A negative one
/// is, since the loop may take it for unsigned.
bool has_doubtful_limit(const Launch& launch) {
    constexpr std::uint64_t most_turns = 1U << 24U;
    const auto limits = launch.facts->noted.find("loop limits");
    if (limits == launch.facts->noted.end()) return false;
    return std::ranges::any_of(limits->second, [&](const rewrite::Site& limit) {
        const std::string& bytes = launch.arguments[limit.constant].bytes;
        std::uint64_t value = 0;
        std::memcpy(&value, bytes.data(), std::min(bytes.size(), sizeof value));
        return value > most_turns && std::ranges::all_of(launch.arguments, [&](const auto& argument) {
                   return value > Region(argument).size;
               });
    });
}

std::string definitions(const Launch& launch, bool is_only_build) {
    return !is_only_build && has_doubtful_limit(launch) ? "#define __CLARION_IF_DOUBTED(text) text\n" : "";
}

}  // namespace

instrumented::Plugin make_host_plugin() {
    return {.device_code = std::string(kernels::runaway), .definitions = definitions};
}

}  // namespace clarion::checks::runaway
