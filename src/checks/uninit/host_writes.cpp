// The writes to a buffer that no instrumented kernel makes.

#include "instrumented/twin.hpp"
#include "intercept/tool.hpp"

namespace clarion::checks::uninit {

using namespace intercept;

namespace {

using Written = std::shared_ptr<check::WrittenBytes>;

void note_write_to(Memory& memory, const Extent& bytes) {
    if (const Written* written = memory.storage().find_state<Written>())
        note_write(**written, memory.offset + bytes.begin, memory.offset + bytes.end);
}

class HostWrites final : public Tool {
    void object_created(Call& call, Object& object) override {
        auto* memory = dynamic_cast<Memory*>(&object);
        if (memory == nullptr) return;
        const Api api = call.function.api;
        if (api == Api::clCreateBuffer || api == Api::clCreateBufferWithProperties) {
            // Properties can name memory that another API owns.
            const auto* properties =
                call.has(Param::properties) ? call.get<const cl_mem_properties*>(Param::properties) : nullptr;
            if (call.get(Param::host_ptr) == 0 && (properties == nullptr || *properties == 0))
                memory->state<Written>(check::make_written_bytes(memory->size));
        } else if (call.has(Param::image_desc)) {
            // Writes through an image are not followed.
            if (auto* parent = call.object<Memory>(Param::image_desc))
                note_write_to(*parent, {0, parent->size});
        }
    }

    void command_queued(Call& call, const Command& command) override {
        // An instrumented kernel marks its own writes. Any other may write all that it is given.
        if (!call.reached_driver) return;
        for (const MemoryUse& use : command.uses) {
            Memory* memory = use.memory();
            if (memory == nullptr || !memory->is_buffer() || !(use.writes || command.launch)) continue;
            use.for_each_row([&](const Extent& row) { note_write_to(*memory, row); });
        }
    }
};

}  // namespace

std::unique_ptr<Tool> make_tool() {
    return std::make_unique<HostWrites>();
}

}  // namespace clarion::checks::uninit
