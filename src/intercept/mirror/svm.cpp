#include "intercept/mirror/svm.hpp"

#include "intercept/mirror/bypass.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/query.hpp"

namespace clarion::intercept {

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

}  // namespace clarion::intercept
