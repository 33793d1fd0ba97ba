#pragma once

// Programs try options, sources or cached binaries until one builds. Those failures are by design.

#include "checks/common/fault.hpp"
#include "intercept/build.hpp"

namespace clarion::checks::builds {

/// `source` is that of all the build's inputs; empty for a binary.
void remember_failure(common::Recorded recorded, std::string source);

/// The thread has built a program that can run. This withdraws its failures at the same source or at one of
/// the same kernels, and at binaries.
void excuse_failures(const intercept::Build& build, const intercept::Code& code);

/// The thread has gone on to a launch, or to the kernels of a failed program: it is not trying again.
void forget_failures();

}  // namespace clarion::checks::builds
