#pragma once

namespace clarion::intercept {

/// How many of the library's self-tests this thread is in. Their launches get no number.
inline thread_local int self_test_depth = 0;

}  // namespace clarion::intercept
