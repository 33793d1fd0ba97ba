#pragma once

#include <clarion/detail/alignment.hpp>
#include <clarion/kernel.hpp>

#include <map>
#include <mutex>

#include "runtime/program/program_file.hpp"
#include "runtime/queue.hpp"

namespace clarion::detail {

class ProgramState {
public:
    ProgramState(std::shared_ptr<Queue> owner, cl::Program built, std::vector<Signature> declared,
                 std::string said, std::string loaded_code = {})
        : queue(std::move(owner)),
          program(std::move(built)),
          signatures(std::move(declared)),
          log(std::move(said)),
          code_(std::move(loaded_code)) {}

    Kernel kernel(const Signature& signature);

    /// The program as it is saved, with no cache key.
    ProgramFile to_file();

    /// Of all its kernels so far.
    [[nodiscard]] std::uint64_t launches() const;

    const std::shared_ptr<Queue> queue;
    const cl::Program program;
    const std::vector<Signature> signatures;
    const std::string log;
    std::size_t alignment = buffer_alignment;  ///< The Builder lowers it where it knows the whole source.
    std::string key;  ///< All that went into the build; empty where that is not known.

    /// What each self-test found wrong; empty for a pass. ops/self_test.cpp does the locking.
    mutable std::map<std::string, std::string, std::less<>> self_tests;

private:
    mutable std::mutex mutex_;
    std::map<std::string, Kernel> kernels_;
    std::string code_;  // Empty until it is first asked for.
};

}  // namespace clarion::detail
