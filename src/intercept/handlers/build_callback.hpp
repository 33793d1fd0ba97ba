#pragma once

#include <memory>

#include "intercept/call.hpp"

namespace clarion::intercept {

/// Holds back the callback of a build, compile or link until the tools have seen its result, since a callback
/// may make kernels at once. A build that the driver would finish in the background is waited for.
class BuildCallback {
public:
    /// Forwards the call.
    explicit BuildCallback(Call& call);
    BuildCallback(const BuildCallback&) = delete;
    BuildCallback& operator=(const BuildCallback&) = delete;

    /// Runs the program's callback, if the driver would have by now.
    ~BuildCallback();

    /// What the driver gave the callback, kept alive; null if it has not called.
    [[nodiscard]] cl_program program() const { return program_; }

    struct State;

private:
    std::shared_ptr<State> state_;
    cl_program program_ = nullptr;
};

}  // namespace clarion::intercept
