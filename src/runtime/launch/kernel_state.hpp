#pragma once

#include "runtime/launch/launch_check.hpp"
#include "runtime/queue.hpp"

namespace clarion::detail {

class KernelState {
public:
    KernelState(std::shared_ptr<Queue> owner, const cl::Program& program, Signature declared);

    /// Throws an ArgumentError unless every argument suits its parameter and the local memory fits.
    void check_arguments(std::span<const Argument> arguments) const;

    std::shared_ptr<Queue> queue;
    Signature signature;
    std::shared_ptr<const std::string> name;  // The queue keeps it for a late failure's message.
    cl::Kernel kernel;
    KernelLimits limits;
    mutable std::uint64_t launches = 0;  // Under the queue's lock.
};

}  // namespace clarion::detail
