#pragma once

#include <clarion/kernel.hpp>

#include <map>
#include <mutex>

#include "runtime/program/program_file.hpp"
#include "runtime/queue.hpp"

namespace clarion::detail {

/// That of OpenCL's largest type, which every buffer that a driver allocates has.
inline constexpr std::size_t buffer_alignment = sizeof(cl_double16);

/// Program::assumed_alignment() of a source with its options and includes: the largest type that it can name.
std::size_t alignment_assumed_in(std::string_view text);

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
    [[nodiscard]] ProgramFile to_file_without_code() const;

    /// Of all its kernels so far.
    [[nodiscard]] std::uint64_t launches() const;

    const std::shared_ptr<Queue> queue;
    const cl::Program program;
    const std::vector<Signature> signatures;
    const std::string log;
    std::size_t alignment = buffer_alignment;  ///< The Builder lowers it where it knows the whole source.
    std::string key;  ///< All that went into the build; empty where that is not known.

    /// What each self-test found wrong; empty for a pass. Context::self_test() does the locking.
    std::map<std::string, std::string, std::less<>> self_tests;

private:
    mutable std::mutex mutex_;
    std::map<std::string, Kernel> kernels_;
    std::string code_;  // Empty until it is first asked for.
};

}  // namespace clarion::detail
