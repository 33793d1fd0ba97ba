#pragma once

// Whether the library tests an operator depends on its cache, so those launches would shift the numbers of
// the program's own from one run to the next. Under a tool, the layer offers this as an extension function.

namespace clarion::base {

/// Gets 1 before a thread's self-test, and -1 after it.
using SelfTestHook = void (*)(int change);

constexpr const char* self_test_hook_name = "clMarkSelfTestCLARION";

}  // namespace clarion::base
