#pragma once

#include "instrumented/context.hpp"
#include "instrumented/twin.hpp"
#include "rewrite/unit.hpp"

namespace clarion::check {

/// Has the rewriter read the source as this device's compiler does. Throws Uncheckable.
Unit rewrite(TwinContext& context, cl_device_id device, const SourceBuild& build, ShadowChecks checks);

}  // namespace clarion::check
