#pragma once

#include "runtime/compile.hpp"
#include "runtime/signature.hpp"

namespace clarion::detail {

/// What the driver says of a built program's kernels. Typedefs and structs come back unknown, and
/// where the driver kept no argument information, everything but the count does.
std::vector<Signature> read_signatures(const Queue& queue, const cl::Program& program);

/// Whether some parameter has a type that read_signatures() could not name.
bool has_unresolved_types(const std::vector<Signature>& signatures);

/// Asks the compiler what the typedefs and structs of `source` are. Those it cannot tell stay unknown.
void resolve_types(const Queue& queue, const Source& source, std::vector<Signature>& signatures);

}  // namespace clarion::detail
