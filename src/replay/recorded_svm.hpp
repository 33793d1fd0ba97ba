#pragma once

#include "replay/recorded_memory.hpp"

namespace clarion::replay {

/// All of a captured launch's shared virtual memory. It lies at new addresses, so the pointers that it holds
/// are moved on the way to the device, and back on the way from it.
class RecordedSvm : public std::enable_shared_from_this<RecordedSvm> {
public:
    RecordedSvm(const Context& context, const captured::Launch& launch);

    /// For a storage of the kind `svm`.
    [[nodiscard]] std::unique_ptr<RecordedMemory> memory(std::size_t storage) const;

    /// Moves the pointers in a value from where they were recorded.
    void relocate(std::span<std::byte> bytes) const { move_pointers(bytes, to_device_); }

    /// Lets the kernel follow pointers into all of it.
    void declare_to(cl_kernel kernel) const;

private:
    class Memory;

    struct Move {
        std::uint64_t size;
        std::uint64_t to;
    };
    using Moves = std::map<std::uint64_t, Move>;  // By the address that is left.

    static void move_pointers(std::span<std::byte> bytes, const Moves& moves);

    Context context_;
    std::map<std::size_t, std::shared_ptr<void>> allocations_;  // By storage.
    Moves to_device_;
    Moves from_device_;
};

}  // namespace clarion::replay
