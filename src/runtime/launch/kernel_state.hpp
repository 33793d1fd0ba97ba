#pragma once

#include "runtime/program/signature.hpp"
#include "runtime/queue.hpp"

namespace clarion::detail {

class KernelState {
public:
    KernelState(std::shared_ptr<Queue> owner, const cl::Program& program, Signature declared);

    [[nodiscard]] std::string declaration() const;  ///< Kernel::signature().

    // What a launch must satisfy before the driver sees it. Text is built only on failure.

    /// Throws an ArgumentError unless every argument suits its parameter and the local memory fits. False
    /// if one is a slice that the device cannot align.
    [[nodiscard]] bool check_arguments(std::span<const Argument> arguments) const;

    /// The range with the kernel's required group, if it has one. Throws if the group cannot work.
    [[nodiscard]] Range check_group(const Range& range) const;

    /// Throws if the group is larger than the driver promises for this kernel. NVIDIA's runs many groups
    /// that are, so this only explains a launch that was refused.
    void check_promised_group(const Range& range) const;

    /// Queues a launch that has passed those checks.
    Event enqueue(Queue& target, const Range& range, std::span<const Argument> arguments, Timed timed) const;
    Event enqueue_with_stand_ins(Queue& target, const Range& range, std::span<const Argument> arguments,
                                 Timed timed) const;

    std::shared_ptr<Queue> queue;  // The context's first.
    Signature signature;
    std::shared_ptr<const std::string> name;  // The queue keeps it for a late failure's message.
    cl::Kernel kernel;
    std::size_t max_group_size = 0;
    Range::Sizes required_group{};  // All 0 without reqd_work_group_size.
    std::uint64_t own_local_memory = 0;
    mutable std::uint64_t launches = 0;  // Under the queue's lock.

private:
    static const Memory& memory_of(const Argument& argument) { return argument.buffer().memory_; }
    [[nodiscard]] bool may_write(std::size_t index, const Argument& argument) const;
    [[nodiscard]] std::vector<Use> uses_of(std::span<const Argument> arguments) const;
    [[nodiscard]] cl_int set_argument(cl_uint index, const Argument& argument) const;
    [[noreturn]] void refuse_argument(std::size_t index, const std::string& complaint,
                                      cl_int status = CL_INVALID_ARG_VALUE) const;
    void check_texture(std::size_t index, std::span<const Argument> arguments) const;
    void check_sampler(std::size_t index, const Sampler& sampler) const;
    void check_stand_in(std::span<const Argument> arguments, std::size_t index) const;

    bool takes_turns_;  // With the launches of the other queues.
};

/// Whether a parameter's type is one of OpenCL's images by its own name, and not by a typedef.
bool names_image_type(const Parameter& parameter);

}  // namespace clarion::detail
