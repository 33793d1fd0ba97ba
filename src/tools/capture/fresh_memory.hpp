#pragma once

// A CPU's driver takes new memory from the process's heap, so what no kernel overwrites would carry the
// program's old paths and secrets into a capture. Here it starts as zeros.

#include "intercept/tool.hpp"

namespace clarion::tools::capture {

/// Whether it is known that no command has used this memory, which has no parent, and that it was given no
/// contents.
bool is_unwritten(const intercept::Object& memory);

std::unique_ptr<intercept::Tool> make_memory_clearer();

}  // namespace clarion::tools::capture
