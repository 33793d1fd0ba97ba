#pragma once

#include "instrumented/shadow.hpp"

namespace clarion::check {

/// Sets the program's arguments on a twin's kernel, and after them those that the rewriter added.
/// Throws Uncheckable.
void set_arguments(cl_kernel kernel, const Launch& launch, const Signature& signature, cl_mem report,
                   cl_uint number_in_batch, bool counts_writes, const Shadow& shadow);

}  // namespace clarion::check
