#pragma once

// The variables through which `clarion check` speaks to the layer in the program and its children.

namespace clarion::channel::variable {

/// A folder that lasts for one run and holds the journals.
constexpr const char* run_folder = "CLARION_CHECK_RUN";

/// An existing folder for rewritten kernels, which may outlast the run.
constexpr const char* cache_folder = "CLARION_CHECK_CACHE";

/// The loader that the command itself was given, which is how the shim learns what ld.so.cache says.
constexpr const char* usual_loader = "CLARION_CHECK_LOADER";
/// The rewriter's executable. Unset where Clarion was built without Clang.
constexpr const char* rewriter = "CLARION_CHECK_REWRITER";

/// Set to ask for the checks that keep shadow memory.
constexpr const char* races = "CLARION_CHECK_RACES";
constexpr const char* uninit = "CLARION_CHECK_UNINIT";

}  // namespace clarion::channel::variable
