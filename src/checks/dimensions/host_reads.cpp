// Sets what the host reads of a buffer against what launches wrote to it.

#include "instrumented/twin.hpp"
#include "intercept/tool.hpp"

namespace clarion::checks::dimensions {

using namespace intercept;

namespace {

class HostReads final : public Tool {
    void command_queued(Call& /*call*/, const Command& command) override {
        if (command.type != CommandType::read && command.type != CommandType::map) return;
        for (const MemoryUse& use : command.uses) {
            const auto* history = use.object->find_state<std::shared_ptr<check::WriteHistory>>();
            if (use.reads && history != nullptr) note_host_read(**history, command.bytes);
        }
    }
};

}  // namespace

std::unique_ptr<Tool> make_tool() {
    return std::make_unique<HostReads>();
}

}  // namespace clarion::checks::dimensions
