#pragma once

#include <span>

#include "checks/order/argument_use.hpp"
#include "instrumented/launch.hpp"

namespace clarion::checks::order {

/// Device memory for one launch, zero but for its first words. A small one is made and read whole. A large
/// one is used again, so that a launch pays only for the parts that it wrote. Its functions throw
/// Uncheckable.
class ZeroedWords {
public:
    ZeroedWords(const instrumented::Launch& launch, std::size_t count, std::vector<uint> head);
    ZeroedWords(const ZeroedWords&) = delete;
    ZeroedWords& operator=(const ZeroedWords&) = delete;
    ~ZeroedWords();

    [[nodiscard]] cl_mem buffer() const { return buffer_.memory.get(); }

    /// Once the launch has ended. Take each word that may not be zero once, and then give the memory back.
    std::vector<uint> take(std::size_t first, std::size_t count);
    void give_back();

    /// Whether so many are in use that no more should be left waiting for their launches.
    static bool are_too_many();

private:
    struct Spares;

    instrumented::Context& context_;
    cl_device_id device_;
    std::size_t count_;
    std::shared_ptr<Spares> spares_;  ///< Null for a small one.
    instrumented::SizedBuffer buffer_;
    std::vector<uint> whole_;  ///< Of a small one, once read.
};

}  // namespace clarion::checks::order
