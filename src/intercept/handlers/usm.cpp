// Intel's unified shared memory, which the mirror keeps as it does SVM.

#include "intercept/handlers/handlers.hpp"
#include "intercept/handles.hpp"
#include "intercept/mirror/mirror.hpp"
#include "intercept/mirror/registry.hpp"

namespace clarion::intercept {

void allocate_usm(Call& call) {
    auto* context = call.object<Context>(Param::context);
    if (call.forward() && call.result != 0 && context != nullptr)
        mirror_allocation(*context, from_word<void*>(call.result), call.get(Param::size),
                          SvmAllocation::usm_noun, call.stack());
}

void free_usm(Call& call) {
    // The record goes first: once the driver has freed the memory, another thread may be given its address.
    if (const auto& allocation = call.objects[call.index_of(Param::ptr)]) release_reference(allocation);
    if (call.forward() && call.function.api == Api::clMemBlockingFreeINTEL) announce_wait();
}

void set_kernel_usm_argument(Call& call) {
    set_kernel_svm_argument(call);
    if (call.status != CL_SUCCESS || parameter_set_by(call) == nullptr) return;
    Kernel& kernel = *call.object<Kernel>(Param::kernel);
    const std::size_t index = call.get(Param::arg_index);
    KernelArgument argument = [&] {
        const auto lock = lock_objects();
        return kernel.arguments[index];
    }();
    argument.usm_setter = from_word<decltype(argument.usm_setter)>(call.function.address);
    kernel.set_argument(index, std::move(argument));
}

}  // namespace clarion::intercept
