// Finds a launch on memory that the host has mapped.

#include <fmt/core.h>

#include "checks/common/fault.hpp"
#include "checks/common/wording.hpp"
#include "intercept/mirror/parameters.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/tool.hpp"
#include "intercept/waiting.hpp"

namespace clarion::checks::mappings {

using namespace intercept;
using namespace common;

namespace {

/// A mapping for writing bars every kernel. One for reading bars only those that write, which is certain
/// just where the kernel may do nothing else. The check of order has the device tell for the rest, unless the
/// rewriter has not read the kernel.
std::optional<CallFault> mapped_fault(const Kernel& kernel, const MemoryUse& use, Memory& memory) {
    const auto lock = lock_objects();
    if (memory.storage().mappings.empty()) return std::nullopt;
    std::optional<CallFault> fault;
    for (const Mapping& mapping : memory.storage().mappings) {
        if (!mapping.extent.overlaps(memory.extent()) || !mapping.owner_is_alive()) continue;
        if (!mapping.for_writing && !use.writes) continue;
        const bool is_certain = mapping.for_writing || (memory.flags & CL_MEM_WRITE_ONLY) != 0;
        if (!is_certain && kernel.code->signatures.contains(kernel.name)) continue;
        fault =
            CallFault{.title = fmt::format("launch on a mapped {}", memory.noun),
                      .cause = fmt::format("{} is {} that {} still mapped for {}; unmap it first{}",
                                           describe_parameter(kernel, use.argument), describe_object(memory),
                                           mapping.memory == memory.handle ? "is" : "overlaps one",
                                           mapping.for_writing ? "writing" : "reading",
                                           is_certain ? "" : " if the kernel writes to it"),
                      .places = {{"mapped", mapping.mapped}},
                      .variant = std::to_string(use.argument),
                      .is_note = !is_certain};
        if (is_certain) break;
    }
    return fault;
}

class MappingCheck final : public Tool {
    void before_command(Call& call, const Command& command) override {
        // What counts is when the kernel starts, and a user event can put that after an unmap still to come.
        if (!command.launch || command.launch->kernel->tracking != Tracking::counted ||
            is_any_user_event_unset())
            return;
        for (const MemoryUse& use : command.uses) {
            if (use.memory() == nullptr) continue;
            if (const auto fault = mapped_fault(*command.launch->kernel, use, *use.memory()))
                report_aside(call, *fault);
        }
    }
};

}  // namespace

std::unique_ptr<Tool> make_tool() {
    return std::make_unique<MappingCheck>();
}

}  // namespace clarion::checks::mappings
