#include "intercept/svm.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "intercept/bypass.hpp"
#include "intercept/explain.hpp"
#include "intercept/handlers.hpp"
#include "intercept/mirror.hpp"
#include "intercept/query.hpp"
#include "intercept/registry.hpp"
#include "intercept/screen.hpp"
#include "intercept/wording.hpp"

namespace clarion::intercept {

namespace {

/// Refuses the call unless the pointer is null or starts a living allocation of the context.
bool admit_for_freeing(Call& call, void* pointer, cl_context context, const std::string& subject) {
    if (pointer == nullptr || may_be_created_unseen(ObjectType::svm)) return true;
    const auto allocation = find_svm(pointer);
    Verdict verdict = Verdict::usable;
    if (!allocation || allocation->handle != pointer) {
        verdict = Verdict::never_created;
    } else if (!allocation->alive) {
        verdict = Verdict::released;
    } else if (allocation->context != context) {
        verdict = Verdict::foreign;
    }
    if (verdict == Verdict::usable) return true;
    call.refuse(CL_INVALID_VALUE, handle_fault({pointer, ObjectType::svm}, {verdict, allocation}, subject));
    return false;
}

void release_allocation(const std::shared_ptr<SvmAllocation>& allocation, const void* pointer) {
    if (allocation && allocation->handle == pointer) release_reference(allocation);
}

/// One side of a copy may be the host's own memory, at an address that was once SVM.
bool touches_living_svm(const Call& call) {
    return std::ranges::any_of(std::array{"dst_ptr", "src_ptr"}, [&](const char* name) {
        const auto allocation = call.has(name) ? find_svm(call.get<void*>(name)) : nullptr;
        return allocation && allocation->alive;
    });
}

}  // namespace

bool shares_host_memory(cl_context context) {
    for (cl_device_id device : devices_of(context)) {
        const auto abilities = ask_device<cl_device_svm_capabilities>(device, CL_DEVICE_SVM_CAPABILITIES);
        if ((abilities & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0) return true;
    }
    return false;
}

std::shared_ptr<SvmAllocation> find_svm_for_use(const void* address, cl_context context) {
    auto allocation = find_svm(address);
    const bool may_be_reused = allocation && !allocation->alive &&
                               (may_be_created_unseen(ObjectType::svm) || shares_host_memory(context));
    return may_be_reused ? nullptr : allocation;
}

void allocate_svm(Call& call) {
    call.forward();
    auto* context = call.object<Context>("context");
    if (call.result == 0 || context == nullptr) {
        call.report(explain_svm_allocation(call));
        return;
    }
    const auto allocation = std::make_shared<SvmAllocation>();
    allocation->type = ObjectType::svm;
    allocation->noun = noun_of(ObjectType::svm);
    allocation->handle = from_word<void*>(call.result);
    allocation->context = context->context;
    allocation->created = call.stack();
    allocation->size = call.get("size");
    add_object(allocation);
    context->has_svm = true;
}

void free_svm(Call& call) {
    auto* pointer = call.get<void*>("svm_pointer");
    if (!admit_for_freeing(call, pointer, call.get<cl_context>("context"), "'svm_pointer'")) return;
    release_allocation(find_svm(pointer), pointer);
    call.forward();
}

void enqueue_svm_free(Call& call) {
    const auto* queue = call.object<Queue>("command_queue");
    // With a function of its own, the program frees the pointers there, and they need not be SVM.
    if (queue == nullptr || call.get("pfn_free_func") != 0) {
        call.forward();
        return;
    }
    const auto pointers = call.list<void*>("svm_pointers");
    std::vector<std::shared_ptr<SvmAllocation>> allocations;
    for (void* pointer : pointers) {
        if (!admit_for_freeing(call, pointer, queue->context,
                               fmt::format("svm_pointers[{}]", allocations.size())))
            return;
        allocations.push_back(find_svm(pointer));
    }
    if (!call.forward()) return;
    for (std::size_t index = 0; index < pointers.size(); ++index)
        release_allocation(allocations[index], pointers[index]);
}

void transfer_svm(Call& call) {
    const std::size_t size = call.get("size");
    const auto* queue = call.object<Queue>("command_queue");
    for (const char* name : {"svm_ptr", "dst_ptr", "src_ptr"}) {
        if (queue == nullptr || !call.has(name)) continue;
        auto* pointer = call.get<void*>(name);
        const auto allocation = find_svm_for_use(pointer, queue->context);
        if (!allocation || (!allocation->alive && touches_living_svm(call))) continue;
        if (!allocation->alive) {
            call.refuse(CL_INVALID_VALUE,
                        handle_fault({pointer, ObjectType::svm}, {Verdict::released, allocation},
                                     fmt::format("'{}'", name)));
            return;
        }
        mark_used(*allocation);
        const std::size_t offset = call.get(name) - to_word(allocation->handle);
        if (size <= allocation->size - offset) continue;
        // Drivers do not check this one, and would write over the heap.
        call.refuse(CL_INVALID_VALUE,
                    {.kind = "transfer-range",
                     .title = "transfer past the end of an SVM allocation",
                     .cause = fmt::format("size is {}, but '{}' points {} into {}", size, name,
                                          count_of(offset, "byte"), describe_object(*allocation)),
                     .places = places_of(*allocation)});
        return;
    }
    wait_for_device(call);
}

}  // namespace clarion::intercept
