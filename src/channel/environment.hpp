#pragma once

// The variables through which the command speaks to the layer in the program and its children.

namespace clarion::channel::variable {

/// A folder that lasts for one run and holds the journal and the event log.
constexpr const char* run_folder = "CLARION_CHECK_RUN";

/// A row of src/tools/CMakeLists.txt.
constexpr const char* tool = "CLARION_CHECK_TOOL";

/// An existing folder for rewritten kernels, which may outlast the run.
constexpr const char* cache_folder = "CLARION_CHECK_CACHE";

/// The loader that the command itself was given, which is how the shim learns what ld.so.cache says.
constexpr const char* usual_loader = "CLARION_CHECK_LOADER";
/// The rewriter's executable. Unset where Clarion was built without Clang.
constexpr const char* rewriter = "CLARION_CHECK_REWRITER";

/// The checks that the user asked for by their flags: "races,uninit".
constexpr const char* flags = "CLARION_CHECK_FLAGS";

/// Patterns for the kernels to instrument, with a blank between. Empty for all.
constexpr const char* kernels = "CLARION_CHECK_KERNELS";

/// `clarion profile` times one in so many of the commands that repeat alike. Unset, that depends on the
/// device.
constexpr const char* stride = "CLARION_CHECK_STRIDE";

/// The work-items in a warp, where `clarion profile` is to count what each line of a kernel does.
constexpr const char* warp = "CLARION_CHECK_WARP";

/// The existing folder that `clarion capture` stores contents in, and the most bytes that it may hold.
constexpr const char* capture_folder = "CLARION_CHECK_CAPTURE";
constexpr const char* capture_limit = "CLARION_CHECK_CAPTURE_LIMIT";

/// The first and the last launch to capture, with a blank between. Empty for the first of each kernel.
constexpr const char* launches = "CLARION_CHECK_LAUNCHES";

/// If set, an existing folder that gets a copy of each instrumented program.
constexpr const char* dump_folder = "CLARION_CHECK_DUMP";

}  // namespace clarion::channel::variable
