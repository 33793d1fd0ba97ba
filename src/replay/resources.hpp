#pragma once

#include <clarion/device.hpp>
#include <clarion/error.hpp>
#include <clarion/kernel.hpp>

namespace clarion::replay {

/// What the driver says that a kernel takes. Memory is in bytes.
struct KernelResources {
    Range::Sizes required_group{};  ///< All 0 without reqd_work_group_size.
    std::size_t preferred_multiple = 0;
    cl_ulong local_memory = 0;
    cl_ulong private_memory = 0;

    KernelResources(const Kernel& kernel, const Device& device) {
        const auto ask = [&](cl_kernel_work_group_info question, auto& answer) {
            const cl_int status = clGetKernelWorkGroupInfo(kernel.handle(), device.handle, question,
                                                           sizeof answer, &answer, nullptr);
            if (status != CL_SUCCESS)
                throw Error(kernel.name() + "(): clGetKernelWorkGroupInfo gave " + status_name(status),
                            status);
        };
        ask(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, required_group);
        ask(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, preferred_multiple);
        ask(CL_KERNEL_LOCAL_MEM_SIZE, local_memory);
        ask(CL_KERNEL_PRIVATE_MEM_SIZE, private_memory);
    }

    [[nodiscard]] bool requires_group() const { return required_group[0] != 0; }
};

}  // namespace clarion::replay
