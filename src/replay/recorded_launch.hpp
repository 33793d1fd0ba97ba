#pragma once

#include "replay/operand.hpp"
#include "replay/recorded_svm.hpp"

namespace clarion::replay {

/// The arguments and the range of a spec that has a `recording`. It calls OpenCL as the program did, since
/// Kernel::launch() has no SVM or uneven groups, and refuses casts and faults that a program may make.
class RecordedLaunch {
public:
    /// Adds an operand for each storage. Throws an ArgumentError if the arguments do not fit the kernel.
    RecordedLaunch(const Context& context, const Program& program, const LaunchSpec& spec,
                   std::map<StorageIndex, Operand>& operands);

    /// Waits for it, and gives the kernel's time.
    [[nodiscard]] Milliseconds run() const;

private:
    void set_range(const LaunchSpec& spec);
    void set_argument(const captured::Launch& launch, cl_uint index);

    Context context_;
    Kernel declared_;
    std::shared_ptr<_cl_kernel> kernel_;  // Its own, which keeps its arguments.
    std::shared_ptr<RecordedSvm> svm_;
    std::vector<std::shared_ptr<RecordedMemory>> memories_;
    Range range_{0};  // The groups are apart, since they need not divide it.
    std::vector<std::size_t> group_;
};

}  // namespace clarion::replay
