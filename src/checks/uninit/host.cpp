#include <algorithm>

#include "checks/uninit/written_bytes.hpp"
#include "instrumented/plugin.hpp"
#include "intercept/tool.hpp"
#include "kernels/uninit.hpp"

namespace clarion::checks::uninit {

namespace {

using namespace instrumented;
using channel::Finding;

using intercept::Api;
using intercept::Memory;
using intercept::Param;

constexpr std::string_view subject = "uninitialised reads";

/// Null unless the argument lies in a buffer that started undefined.
WrittenBytes* written_bytes_of(const intercept::KernelArgument& argument) {
    const intercept::Object* storage = Region(argument).storage;
    return storage != nullptr ? storage->find_state<WrittenBytes>() : nullptr;
}

void note_write_to(Memory& memory, const intercept::Extent& bytes) {
    if (auto* written = memory.storage().find_state<WrittenBytes>())
        written->add(memory.offset + bytes.begin, memory.offset + bytes.end);
}

/// A kernel that does not mark its writes may write all that it is given.
void note_unmarked_launch(const intercept::Launch& launch) {
    for (const intercept::KernelArgument& argument : launch.arguments) {
        if (auto* memory = dynamic_cast<Memory*>(argument.object.get()))
            note_write_to(*memory, {0, memory->size});
    }
}

/// A buffer that cannot be followed through one launch counts as written from then on.
Owned<cl_mem> map_for(Launch& launch, std::size_t position) {
    WrittenBytes* written = written_bytes_of(launch.arguments[position]);
    if (written == nullptr || written->is_whole()) return nullptr;
    try {
        if (launch.recipe->aliasing().writes_opaquely)
            throw Uncheckable("assembly or a vendor's built-in function may write to it");
        return written->map_for(*launch.context, launch.device);
    } catch (const Uncheckable& cause) {
        written->add_all();
        launch.leave_out(subject, launch.opening_for(position) + ")", cause.what());
        return nullptr;
    }
}

std::optional<Finding> describe(const Fault& fault) {
    Launch& launch = fault.launch;
    if (launch.may_follow_unseen_writes && fault.argument != nullptr &&
        written_bytes_of(*fault.argument) != nullptr) {
        const std::string reason = fmt::format(
            "it read bytes of {}) that seem unwritten, but a user event or an extension function may have "
            "put a write before it",
            fault.opening);
        if (std::ranges::find(launch.omissions, reason, &channel::Omission::reason) == launch.omissions.end())
            launch.omissions.push_back({std::string(subject), reason});
        return std::nullopt;
    }
    return Finding{.kind = "uninitialized",
                   .title = "uninitialised read",
                   .line = fault.site.line,
                   .message = fmt::format("{} read {}{}, which nothing had written",
                                          fault.item_numbered(fault.item_number()), fault.part_of_object(),
                                          means_of(fault.site))};
}

/// Follows the writes that no instrumented kernel makes.
class HostWrites final : public intercept::Tool {
    void object_created(intercept::Call& call, intercept::Object& object) override {
        auto* memory = dynamic_cast<Memory*>(&object);
        if (memory == nullptr) return;
        const Api api = call.function.api;
        if (api == Api::clCreateBuffer || api == Api::clCreateBufferWithProperties) {
            // Properties can name memory that another API owns.
            const auto* properties =
                call.has(Param::properties) ? call.get<const cl_mem_properties*>(Param::properties) : nullptr;
            if (call.get(Param::host_ptr) == 0 && (properties == nullptr || *properties == 0))
                memory->state<WrittenBytes>(memory->size);
        } else if (call.has(Param::image_desc)) {
            // Writes through an image are not followed.
            if (auto* parent = call.object<Memory>(Param::image_desc))
                note_write_to(*parent, {0, parent->size});
        }
    }

    void command_queued(intercept::Call& call, const intercept::Command& command) override {
        if (!call.reached_driver) return;
        if (command.launch) return note_unmarked_launch(*command.launch);
        for (const intercept::MemoryUse& use : command.uses) {
            Memory* memory = use.memory();
            if (memory == nullptr || !memory->is_buffer() || !use.writes) continue;
            use.for_each_row([&](const intercept::Extent& row) { note_write_to(*memory, row); });
        }
    }
};

}  // namespace

instrumented::Plugin make_host_plugin() {
    return {.subject = subject,
            .device_code = std::string(kernels::uninit),
            .faults = {{"__CLARION_UNINITIALIZED", describe}},
            .left_out = note_unmarked_launch,
            .map_for = map_for};
}

std::unique_ptr<intercept::Tool> make_tool() {
    return std::make_unique<HostWrites>();
}

}  // namespace clarion::checks::uninit
