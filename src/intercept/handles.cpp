#include "intercept/handles.hpp"

#include <cstring>

#include "intercept/mirror/bypass.hpp"
#include "intercept/mirror/mirror.hpp"
#include "intercept/mirror/registry.hpp"

namespace clarion::intercept {

namespace {

/// `context` is null where any will do.
Verdict judge(const Object* object, ObjectType type, cl_context context) {
    if (object == nullptr) return Verdict::never_created;
    if (object->type != type) return object->alive ? Verdict::wrong_type : Verdict::never_created;
    if (!object->alive) return Verdict::released;
    const bool is_foreign = context != nullptr && object->context != nullptr && object->context != context;
    return is_foreign ? Verdict::foreign : Verdict::usable;
}

std::shared_ptr<Object> find_or_adopt(void* handle, ObjectType type) {
    auto object = find_object(handle);
    const Verdict verdict = judge(object.get(), type, nullptr);
    // An adopted object may have ended unseen too, and left its address to another.
    const bool is_unknown = verdict == Verdict::never_created || verdict == Verdict::released ||
                            (verdict == Verdict::wrong_type && object->tracking == Tracking::adopted);
    if (!is_unknown || handle == nullptr) return object;
    if (may_be_created_unseen(type, handle)) return known_object(type, handle);
    if (type != ObjectType::platform && type != ObjectType::device) return object;
    mirror_permanent_objects(type);
    return find_object(handle);
}

/// Its functions return false once a handle is bad.
class Resolver {
public:
    explicit Resolver(Call& call) : call_(call) {}

    bool resolve_parameters() {
        for (const Slot& slot : call_.function.parameters) {
            if (slot.form == Slot::Form::handle) {
                auto* handle = call_.get<void*>(slot.parameter);
                if (handle != nullptr && !resolve(handle, slot.object_type, slot.parameter)) return false;
            } else if (slot.form == Slot::Form::handle_list) {
                std::size_t position = 0;
                for (void* handle : call_.list(slot.parameter)) {
                    if (!resolve(handle, slot.object_type, slot.parameter, position++)) return false;
                }
            }
        }
        return true;
    }

    /// Those that a parameter's type does not show.
    bool resolve_hidden_handles() {
        switch (call_.function.api) {
            case Api::clSetKernelArg: return resolve_argument();
            case Api::clSetKernelArgSVMPointer: return resolve_svm_argument();
            case Api::clCreateImage:
            case Api::clCreateImageWithProperties: return resolve_image_parent();
            case Api::clSVMFree:
                return resolve_freed(call_.get<void*>(Param::svm_pointer), Param::svm_pointer);
            case Api::clEnqueueSVMFree: return resolve_all_freed();
            case Api::clEnqueueSVMMemFill:
            case Api::clEnqueueSVMMap: return resolve_svm(Param::svm_ptr);
            case Api::clEnqueueSVMMemcpy:
                return resolve_svm(Param::dst_ptr, Param::src_ptr) &&
                       resolve_svm(Param::src_ptr, Param::dst_ptr);
            case Api::clMemFreeINTEL:
            case Api::clMemBlockingFreeINTEL: return resolve_freed(call_.get<void*>(Param::ptr), Param::ptr);
            case Api::clEnqueueMemFillINTEL:
            case Api::clEnqueueMemsetINTEL: return resolve_svm(Param::dst_ptr);
            case Api::clEnqueueMigrateMemINTEL:
            case Api::clEnqueueMemAdviseINTEL: return resolve_svm(Param::ptr);
            default: return true;
        }
    }

    std::optional<BadHandle> bad;

private:
    bool keep(BadHandle found) {
        if (found.object) mark_used(*found.object);
        if (found.verdict != Verdict::usable) {
            bad = std::move(found);
            return false;
        }
        if (context_ == nullptr) context_ = found.object->context;
        (found.position ? call_.listed.emplace_back() : call_.objects[call_.index_of(found.parameter)]) =
            std::move(found.object);
        return true;
    }

    bool resolve(void* handle, ObjectType type, Param parameter, std::optional<std::size_t> position = {}) {
        auto object = find_or_adopt(handle, type);
        // A header lends only its text, and the specification asks nothing of its context.
        const Verdict verdict =
            judge(object.get(), type, parameter == Param::input_headers ? nullptr : context_);
        if (verdict == Verdict::usable && position && type == ObjectType::event)
            static_cast<Event&>(*object).is_awaited = true;
        return keep({handle, type, verdict, std::move(object), parameter, position});
    }

    bool resolve_argument() {
        using Role = channel::Parameter::Role;
        const channel::Parameter* parameter = parameter_set_by(call_);
        const auto* value = call_.get<const void*>(Param::arg_value);
        if (parameter == nullptr || value == nullptr || call_.get(Param::arg_size) != sizeof(cl_mem))
            return true;
        void* handle = nullptr;
        std::memcpy(&handle, value, sizeof handle);
        switch (parameter->role) {
            case Role::global_pointer:
            case Role::constant_pointer:
                return handle == nullptr || resolve(handle, ObjectType::memory, Param::arg_value);
            case Role::image: return resolve(handle, ObjectType::memory, Param::arg_value);
            case Role::sampler: return resolve(handle, ObjectType::sampler, Param::arg_value);
            case Role::other: break;
            default: return true;
        }
        // With no signature to go by, bytes that equal a handle are taken for it, and others for a number.
        const auto guess = find_object(handle);
        if (!guess || (guess->type != ObjectType::memory && guess->type != ObjectType::sampler)) return true;
        if (!guess->alive && may_be_created_unseen(guess->type, handle)) return true;
        return resolve(handle, guess->type, Param::arg_value);
    }

    bool resolve_image_parent() {
        const auto* image = call_.get<const cl_image_desc*>(Param::image_desc);
        const bool has_parent =
            image != nullptr && image->buffer != nullptr &&
            (image->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER || image->image_type == CL_MEM_OBJECT_IMAGE2D);
        return !has_parent || resolve(image->buffer, ObjectType::memory, Param::image_desc);
    }

    /// A pointer into no allocation may be to the host's own memory.
    bool keep_svm(const std::shared_ptr<SvmAllocation>& allocation, Param parameter) {
        return !allocation ||
               keep({call_.get<void*>(parameter), ObjectType::svm,
                     allocation->alive ? Verdict::usable : Verdict::released, allocation, parameter});
    }

    bool resolve_svm_argument() {
        if (parameter_set_by(call_) == nullptr) return true;
        const auto* pointer = call_.get<const char*>(Param::arg_value);
        auto allocation = find_svm_for_use(pointer, context_);
        // A pointer to an allocation's very end is still that allocation's.
        if (!allocation && pointer != nullptr && !shares_host_memory(context_))
            allocation = find_svm_for_use(pointer - 1, context_);
        return keep_svm(allocation, Param::arg_value);
    }

    bool resolve_svm(Param parameter, std::optional<Param> other_side = {}) {
        if (context_ == nullptr) return true;
        const auto allocation = find_svm_for_use(call_.get<void*>(parameter), context_);
        // One side of a copy may be the host's own memory, at an address that was once SVM.
        const auto other = other_side ? find_svm(call_.get<void*>(*other_side)) : nullptr;
        return (allocation && !allocation->alive && other && other->alive) || keep_svm(allocation, parameter);
    }

    bool resolve_freed(void* pointer, Param parameter, std::optional<std::size_t> position = {}) {
        auto allocation = find_svm(pointer);
        if (allocation && allocation->handle != pointer) allocation = nullptr;
        Verdict verdict = judge(allocation.get(), ObjectType::svm, context_);
        if (verdict == Verdict::usable && context_ == nullptr) verdict = Verdict::foreign;
        if (verdict != Verdict::usable && (pointer == nullptr || may_be_created_unseen(ObjectType::svm)))
            return true;
        return keep({pointer, ObjectType::svm, verdict, allocation, parameter, position});
    }

    bool resolve_all_freed() {
        // With a function of its own, the program frees the pointers there, and they need not be SVM.
        if (!call_.objects[0] || call_.get(Param::pfn_free_func) != 0) return true;
        std::size_t position = 0;
        for (void* pointer : call_.list(Param::svm_pointers)) {
            if (!resolve_freed(pointer, Param::svm_pointers, position++)) return false;
        }
        return true;
    }

    Call& call_;
    cl_context context_ = nullptr;  ///< That of the call's first object to have one.
};

}  // namespace

std::optional<BadHandle> resolve_handles(Call& call) {
    Resolver resolver(call);
    if (resolver.resolve_parameters()) resolver.resolve_hidden_handles();
    return std::move(resolver.bad);
}

}  // namespace clarion::intercept
