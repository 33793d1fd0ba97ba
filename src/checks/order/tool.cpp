// Keeps the timeline, and hands each command's accesses to the histories of their storages.

#include "intercept/tool.hpp"

#include "checks/order/queueing.hpp"
#include "intercept/mirror/registry.hpp"

namespace clarion::checks::order {

namespace {

using intercept::Call;
using intercept::Command;
using intercept::CommandType;
using intercept::Param;

/// A context's queues, with two for one that is out of order: beyond one, commands can overlap.
struct Width {
    std::atomic<int> now = 0;
    std::atomic<int> ever = 0;
};

std::atomic<int> width_of_process = 0;

/// A queue's part in those, until its last release.
class ShareOfWidth {
public:
    explicit ShareOfWidth(const intercept::Queue& queue) {
        if (const auto context = intercept::find_object(queue.context))
            width = context->state<std::shared_ptr<Width>>(width);
        if ((queue.properties & CL_QUEUE_ON_DEVICE) == 0)
            share_ = (queue.properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0 ? 2 : 1;
        width_of_process += share_;
        width->now += share_;
        width->ever += share_;
    }
    ~ShareOfWidth() { give_up(); }

    void give_up() {
        const int share = share_.exchange(0);
        width->now -= share;
        width_of_process -= share;
    }

    std::shared_ptr<Width> width = std::make_shared<Width>();

private:
    std::atomic<int> share_ = 0;
};

ShareOfWidth& share_of(const intercept::Queue& queue) {
    return queue.state<ShareOfWidth>(queue);
}

void add_transfer(Issued& command, Access access, Kind kind, ByteSet bytes) {
    if (bytes.empty()) return;
    Footprint footprint;
    footprint.push_back({kind, Touch::Share::all, std::move(bytes)});
    command.accesses.emplace_back(std::move(access)).set(std::move(footprint));
}

/// Data on its way from one device to another passes through the host's memory, often across contexts.
void add_host_side(Issued& issued, const Call& call, CommandType type) {
    if ((type != CommandType::read && type != CommandType::write) || !call.has(Param::size)) return;
    const std::size_t address = call.get(Param::ptr);
    add_transfer(issued, Access(issued), type == CommandType::read ? Kind::write : Kind::read,
                 ByteSet({address, address + call.get(Param::size)}));
}

/// A map for writing counts as a write, as does its unmap, since the host writes in between.
std::shared_ptr<Issued> accesses_of_transfer(const Command& command, std::optional<WriteBack> write_back) {
    auto issued = std::make_shared<Issued>();
    if (write_back)
        add_transfer(*issued, {*issued, Layout(*write_back->object)}, Kind::write,
                     std::move(write_back->bytes));
    for (const intercept::MemoryUse& use : command.uses) {
        if (command.type == CommandType::map && is_fine_grained(*use.object)) continue;
        const Layout layout(*use.object);
        add_transfer(*issued, {*issued, layout}, use.writes ? Kind::write : Kind::read, layout.bytes_of(use));
    }
    return issued;
}

/// Null for a command that cannot race, or whose accesses are not known.
std::shared_ptr<Issued> accesses_of(Call& call, const Command& command, bool has_company) {
    if (command.type == CommandType::map) note_map(call, command);
    switch (command.type) {
        case CommandType::launch:
            return queueing != nullptr && queueing->call == &call ? queueing->command : nullptr;
        case CommandType::unmap: return accesses_of_transfer(command, note_unmap(call));
        case CommandType::map:
        case CommandType::read:
        case CommandType::write:
        case CommandType::copy:
        case CommandType::fill:
            return command.is_blocking && !has_company ? nullptr
                                                       : accesses_of_transfer(command, std::nullopt);
        default: return nullptr;
    }
}

class OrderCheck final : public intercept::Tool {
    void before_call(Call& call) override { timeline::before_call(call); }

    void before_command(Call& call, const Command& command) override {
        if (command.launch)
            queueing = new Queueing{&call, queueing, share_of(*command.queue).width->now > 1,
                                    read_mappings_of(command)};
    }

    void command_queued(Call& call, const Command& command) override {
        const bool has_company =
            share_of(*command.queue).width->ever > 1 || (!command.launch && width_of_process > 1);
        std::shared_ptr<Issued> issued = accesses_of(call, command, has_company);
        if (issued && width_of_process > 1) add_host_side(*issued, call, command.type);
        if (!issued || issued->accesses.empty()) return timeline::command_queued(call, command, {});
        issued->function = call.function.name;
        issued->queue = command.queue;
        issued->has_event = call.has(Param::event) && call.get(Param::event) != 0;
        issued->has_company = has_company;
        // Walking the stack is most of what a command costs, but it has been done for launches and events.
        if (has_company || command.launch || issued->has_event) issued->stack = call.stack();
        timeline::command_queued(call, command, std::bind_front(start, std::move(issued)));
    }

    void after_call(Call& call) override {
        timeline::after_call(call);
        if (queueing != nullptr && queueing->call == &call) delete std::exchange(queueing, queueing->outer);
        if (call.function.api == intercept::Api::clSVMAlloc) note_svm_allocation(call);
    }

    void object_created(Call& /*call*/, intercept::Object& object) override {
        if (object.type == intercept::ObjectType::queue) share_of(static_cast<intercept::Queue&>(object));
    }

    void object_released(intercept::Object& object) override {
        if (object.type != intercept::ObjectType::queue) return;
        if (auto* share = object.find_state<ShareOfWidth>()) share->give_up();
    }

    void event_reached(intercept::Event& event, cl_int status) override {
        timeline::event_reached(event, status);
    }

    void unseen_command() override { timeline::lose_track(); }
};

}  // namespace

std::unique_ptr<intercept::Tool> make_tool() {
    return std::make_unique<OrderCheck>();
}

}  // namespace clarion::checks::order
