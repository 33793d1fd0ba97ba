#pragma once

#include "instrumented/launch.hpp"

namespace clarion::tools::profile::lines {

/// Stand-ins for the memory that a launch may write. Arguments that overlap share one, so that they still do.
/// The functions throw Uncheckable.
class Copies {
public:
    /// Points the launch's arguments at the copies.
    explicit Copies(instrumented::Launch& launch);

    /// Queues, on the context's own queue, the commands that give them the contents of the program's memory.
    void refill() const;

private:
    /// The bytes that an argument reaches, in a buffer without a parent or in an SVM allocation.
    struct Piece {
        const intercept::Object* storage = nullptr;
        std::size_t begin = 0;
        std::size_t end = 0;
        intercept::KernelArgument* argument = nullptr;
        bool needs_copy = false;
    };

    struct FreeSvm {
        void operator()(void* start) const;

        cl_command_queue queue = nullptr;
    };

    void copy_buffers(std::span<const Piece> overlapping, std::size_t end);
    void copy_allocation(std::span<const Piece> pointers);

    const instrumented::Launch& launch_;
    cl_command_queue queue_;
    std::vector<instrumented::Owned<cl_mem>> buffers_;
    std::vector<std::unique_ptr<void, FreeSvm>> allocations_;
    std::vector<std::function<cl_int()>> fills_;
};

}  // namespace clarion::tools::profile::lines
