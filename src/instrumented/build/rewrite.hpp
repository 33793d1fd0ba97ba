#pragma once

#include "instrumented/context.hpp"
#include "intercept/build.hpp"
#include "rewrite/unit.hpp"

namespace clarion::instrumented {

/// Has the rewriter read the source as this device's compiler does. Throws Uncheckable.
rewrite::Unit rewrite_source(Context& context, cl_device_id device, const std::string& source,
                             const intercept::Build& build, const rewrite::Instrumentation& instrumentation);

}  // namespace clarion::instrumented
