#pragma once

#include "runtime/program/compile.hpp"
#include "runtime/program/signature.hpp"

namespace clarion::detail {

/// What the driver says of a built program's kernels. Typedefs and structs come back unknown, and
/// where the driver kept no argument information, everything but the count does.
std::vector<Signature> read_signatures(const Queue& queue, const cl::Program& program);

/// Whether some parameter has a type that read_signatures() could not name.
bool has_unresolved_types(const std::vector<Signature>& signatures);

/// read_signatures() for a program just compiled from `source`, with the compiler asked for the rest.
/// Types that it cannot tell stay unknown, as all typedefs do under the option -DCLARION_NO_TYPE_PROBE.
std::vector<Signature> complete_signatures(const Queue& queue, const Source& source,
                                           const cl::Program& program);

}  // namespace clarion::detail
