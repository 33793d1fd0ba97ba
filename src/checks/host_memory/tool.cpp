// Finds host memory that is too small for a call, or is freed or changed while OpenCL uses it.

#include "intercept/tool.hpp"

#include "checks/host_memory/host_buffers.hpp"
#include "checks/host_memory/loans.hpp"
#include "checks/host_memory/sizes.hpp"

namespace clarion::checks::host_memory {

using namespace intercept;

namespace {

void lend_to_transfer(Call& call, const Command& command) {
    for (const HostSpan& span : host_spans_of(call)) {
        if (span.parameter == Param::pattern) continue;  // The driver has copied it.
        Memory* memory = command.uses.empty() ? nullptr : command.uses.front().memory();
        lend(std::make_shared<Loan>(Loan{.span = span,
                                         .storage = memory != nullptr ? memory->storage().created_at : 0,
                                         .borrowers = {Borrower::of(call)}}));
    }
}

/// A destructor callback tells the program that all commands on the object have ended. Those registered last
/// run first.
void precede_destructor_callback(Memory& memory) {
    driver.clSetMemObjectDestructorCallback(
        static_cast<cl_mem>(memory.handle),
        [](cl_mem /*memory*/, void* storage) { end_loans_of_storage(to_word(storage)); },
        from_word<void*>(memory.storage().created_at));
}

bool may_tell_of_ended_commands(const Call& call) {
    if (call.command) return call.command->is_blocking || call.command->type == CommandType::unmap;
    const Api api = call.function.api;
    return api == Api::clFinish || api == Api::clWaitForEvents || api == Api::clGetEventInfo ||
           api == Api::clGetEventProfilingInfo || api == Api::clMemBlockingFreeINTEL;
}

class HostMemoryCheck final : public Tool {
public:
    HostMemoryCheck() { watch_frees(); }

private:
    [[nodiscard]] bool follows_arguments() const override { return true; }

    void before_call(Call& call) override {
        check_query(call);
        for (const HostSpan& span : host_spans_of(call)) {
            if (!call.has_ended && !call.is_explained) check_span(call, span);
        }
        // The program's own function frees these, in its turn in the queue.
        if (call.has(Param::pfn_free_func) && call.get(Param::pfn_free_func) != 0) {
            for (void* pointer : call.list(Param::svm_pointers)) end_loans_at(to_word(pointer));
        }
    }

    void before_command(Call& call, const Command& command) override {
        host_buffers::before_command(call, command);
    }

    void command_queued(Call& call, const Command& command) override {
        if (!command.is_blocking) lend_to_transfer(call, command);
        note_driver_memory(call, command);
        host_buffers::command_queued(call, command);
    }

    void object_created(Call& call, Object& /*object*/) override {
        if (!call.has(Param::host_ptr) || (call.get(Param::flags) & CL_MEM_USE_HOST_PTR) == 0) return;
        for (const HostSpan& span : host_spans_of(call))
            host_buffers::add(std::static_pointer_cast<Memory>(call.created), span);
    }

    void after_call(Call& call) override {
        check_answer(call);
        if (call.command) host_buffers::after_command(call, *call.command);
        if (call.function.api == Api::clSetMemObjectDestructorCallback && call.status == CL_SUCCESS &&
            call.objects[0])
            precede_destructor_callback(*call.object<Memory>(Param::memobj));
        if (may_tell_of_ended_commands(call)) after_wait();
    }

    void event_reached(Event& /*event*/, cl_int /*status*/) override { after_wait(); }

    void object_released(Object& object) override {
        if (object.type != ObjectType::memory) return;
        host_buffers::released(object);
        free_held_blocks();
    }

    static void after_wait() {
        host_buffers::after_wait();
        free_held_blocks();
    }
};

}  // namespace

std::unique_ptr<Tool> make_tool() {
    return std::make_unique<HostMemoryCheck>();
}

}  // namespace clarion::checks::host_memory
