#pragma once

#include "runtime/program/signature.hpp"
#include "runtime/queue.hpp"

namespace clarion::detail {

class KernelState {
public:
    KernelState(std::shared_ptr<Queue> owner, const cl::Program& program, Signature declared);

    [[nodiscard]] std::string declaration() const;  ///< Kernel::signature().

    // What a launch must satisfy before the driver sees it. Text is built only on failure.

    /// Throws an ArgumentError unless every argument suits its parameter and the local memory fits.
    void check_arguments(std::span<const Argument> arguments) const;

    /// The range with the kernel's required group, if it has one. Throws if the group cannot work.
    [[nodiscard]] Range check_group(const Range& range) const;

    /// Throws if the group is larger than the driver promises for this kernel. NVIDIA's runs many groups
    /// that are, so this only explains a launch that was refused.
    void check_promised_group(const Range& range) const;

    std::shared_ptr<Queue> queue;
    Signature signature;
    std::shared_ptr<const std::string> name;  // The queue keeps it for a late failure's message.
    cl::Kernel kernel;
    std::size_t max_group_size = 0;
    Range::Sizes required_group{};  // All 0 without reqd_work_group_size.
    std::uint64_t own_local_memory = 0;
    mutable std::uint64_t launches = 0;  // Under the queue's lock.
};

}  // namespace clarion::detail
