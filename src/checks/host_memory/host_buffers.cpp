// A driver may write the host's memory whenever a command on it is under way. So the memory is hashed when
// the program has seen all such commands end, and again before the next: a change between is the host's.

#include "checks/host_memory/host_buffers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "checks/common/fault.hpp"
#include "checks/common/wording.hpp"
#include "checks/host_memory/blocks.hpp"
#include "checks/host_memory/fingerprint.hpp"
#include "checks/host_memory/loans.hpp"
#include "intercept/mirror/bypass.hpp"

namespace clarion::checks::host_memory::host_buffers {

using namespace intercept;
using namespace common;

namespace {

/// Guarded by LoanLock.
struct HostBuffer : Loan {
    std::optional<std::size_t> hash;
    std::size_t turn = 0;
    bool is_shared = false;            ///< With another object, whose commands change it too.
    std::vector<const Call*> callers;  ///< That are queueing a command on it.
    std::vector<Word> writable_maps;
};

using Pointer = std::shared_ptr<HostBuffer>;

struct Buffers {
    std::vector<Pointer> unhashed;
    std::atomic<bool> has_any = false;
    std::atomic<bool> has_unhashed = false;
};

Buffers& buffers() {
    static auto* const instance = new Buffers;
    return *instance;
}

/// Calls `visit(buffer, root)` under the lock for each object of the command that lies on the host's memory.
template <class Visit>
void for_each_used(const Call& call, const Command& command, Visit visit) {
    if (!buffers().has_any) return;
    const auto consider = [&](Object* object) {
        auto* memory = dynamic_cast<Memory*>(object);
        if (const auto* buffer = memory != nullptr ? memory->storage().find_state<Pointer>() : nullptr) {
            const LoanLock lock;
            visit(*buffer, memory->storage());
        }
    };
    for (const MemoryUse& use : command.uses) consider(use.object);
    if (call.has(Param::memobj)) consider(call.object<Object>(Param::memobj));
    for (const auto& object : call.listed) consider(object.get());
}

bool is_hashable(const HostBuffer& buffer) {
    return buffer.state == Loan::State::lent && !buffer.is_shared && !unseen().writes &&
           buffer.has_living_owner();
}

/// Nothing if the memory is protected, or is gone, as a thread's stack or a library goes: unseen.
std::optional<std::size_t> hash_of(const HostBuffer& buffer) {
    if (Gatherer::can_read_doubtful()) return fingerprint(buffer.span, buffer.turn);
    if (!is_mapped(buffer.span.begin, buffer.span.size())) return {};
    return fingerprint(buffer.span, buffer.turn, Validity::sure);
}

bool has_changed(const HostBuffer& buffer) {
    const std::optional<std::size_t> now = hash_of(buffer);
    return now ? now != buffer.hash : !is_mapped(buffer.span.begin, buffer.span.size());
}

/// False where that has to wait.
bool take_hash(HostBuffer& buffer) {
    if (!is_hashable(buffer)) return true;
    if (!buffer.callers.empty() || !buffer.writable_maps.empty() || buffer.pending_borrower() != nullptr)
        return false;
    ++buffer.turn;
    buffer.hash = hash_of(buffer);
    return true;
}

void drop_hash(const Pointer& buffer) {
    if (!std::exchange(buffer->hash, {})) return;
    buffers().unhashed.push_back(buffer);
    buffers().has_unhashed = true;
}

/// A write from the object's own memory may announce a change, and a command that replaces all of it makes
/// one harmless.
bool excuses_change(const Call& call, const HostBuffer& buffer, const Memory& memory) {
    const Command& command = *call.command;
    if (command.type == CommandType::write && call.get(Param::ptr) - buffer.span.begin < buffer.span.size())
        return true;
    if (command.type == CommandType::map && call.get(Param::map_flags) != CL_MAP_WRITE_INVALIDATE_REGION)
        return false;
    return command.bytes >= memory.size && std::ranges::any_of(command.uses, [&](const MemoryUse& use) {
               return use.object == &memory && !use.reads;
           });
}

CallFault fault_of(const Call& call, HostBuffer& buffer, const Memory& memory) {
    CallFault fault{.kind = "host-memory"};
    if (buffer.freed) {
        fault.title = "use of freed host memory";
        fault.cause =
            fmt::format("the CL_MEM_USE_HOST_PTR memory under {} was freed; it has to last as long as the {}",
                        describe_object(memory), memory.noun);
        fault.places = {{"freed", *buffer.freed}};
        if (buffer.state != Loan::State::lost) buffer.freed.reset();
    } else if (buffer.hash && is_hashable(buffer) && !excuses_change(call, buffer, memory) &&
               has_changed(buffer)) {
        fault.title = "host memory changed without a map";
        fault.cause = fmt::format(
            "the host has changed the CL_MEM_USE_HOST_PTR memory under {}, which was not mapped for writing; "
            "a "
            "driver that keeps its own copy does not see that",
            describe_object(memory));
        // No kernel may read it, so the change shows only where none writes.
        fault.is_note = call.command->launch && (memory.flags & CL_MEM_WRITE_ONLY) != 0;
    }
    if (fault) fault.places.push_back({std::string(memory.noun) + " created", memory.created});
    return fault;
}

}  // namespace

void add(const std::shared_ptr<Memory>& memory, const HostSpan& span) {
    const auto buffer = std::make_shared<HostBuffer>(HostBuffer{{span, memory->created_at, memory}});
    if (!lend(buffer)) return;
    memory->state<Pointer>(buffer);
    const LoanLock lock;
    for (Loan* other : loans_overlapping(span)) {
        if (other != buffer.get() && other->span.parameter == Param::host_ptr)
            static_cast<HostBuffer*>(other)->is_shared = buffer->is_shared = true;
    }
    buffers().has_any = true;
    take_hash(*buffer);
}

void before_command(Call& call, const Command& command) {
    if (!buffers().has_any) return;
    std::vector<CallFault> faults;
    std::optional<CallFault> fatal;
    for_each_used(call, command, [&](const Pointer& buffer, const Memory& memory) {
        if (CallFault fault = fault_of(call, *buffer, memory))
            (buffer->state == Loan::State::lost ? fatal.emplace() : faults.emplace_back()) = std::move(fault);
        drop_hash(buffer);
        buffer->callers.push_back(&call);
    });
    for (const CallFault& fault : faults) report_aside(call, fault);
    if (fatal) refuse(call, CL_INVALID_MEM_OBJECT, *fatal);
}

void command_queued(Call& call, const Command& command) {
    std::vector<Pointer> used;
    for_each_used(call, command, [&](const Pointer& buffer, const Memory& /*memory*/) {
        auto& maps = buffer->writable_maps;
        if (command.type == CommandType::map && call.get(Param::map_flags) != CL_MAP_READ)
            maps.push_back(call.result);
        if (command.type == CommandType::unmap) {
            const auto found = std::ranges::find(maps, call.get(Param::mapped_ptr));
            if (found == maps.end()) return;  // The end of a map for reading has nothing to copy.
            maps.erase(found);
        }
        used.push_back(buffer);
    });
    if (used.empty()) return;
    const Borrower borrower = Borrower::of(call);
    const LoanLock lock;
    for (const Pointer& buffer : used) buffer->add(borrower);
}

void after_command(Call& call, const Command& command) {
    for_each_used(call, command, [&](const Pointer& buffer, const Memory& /*memory*/) {
        std::erase(buffer->callers, &call);
    });
}

void after_wait() {
    if (!buffers().has_unhashed) return;
    const LoanLock lock;
    std::erase_if(buffers().unhashed, [](const Pointer& buffer) { return take_hash(*buffer); });
    buffers().has_unhashed = !buffers().unhashed.empty();
}

void released(const Object& object) {
    const auto* buffer = object.find_state<Pointer>();
    if (buffer == nullptr) return;
    const LoanLock lock;
    if (!(*buffer)->freed) return;
    channel::journal::record(
        {.kind = "host-memory",
         .is_note = true,
         .title = fmt::format("host memory freed before its {}", object.noun),
         .message =
             fmt::format("the CL_MEM_USE_HOST_PTR memory under {} was freed before the {} was released",
                         describe_object(object), object.noun)},
        {{"freed", *(*buffer)->freed}, {std::string(object.noun) + " created", object.created}});
}

}  // namespace clarion::checks::host_memory::host_buffers
