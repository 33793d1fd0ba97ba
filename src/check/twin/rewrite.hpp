#pragma once

#include "check/twin/context.hpp"
#include "check/twin/twin.hpp"
#include "check/unit.hpp"

namespace clarion::check {

/// Has the rewriter read the source as this device's compiler does. Throws Uncheckable.
Unit rewrite(TwinContext& context, cl_device_id device, const SourceBuild& build, ShadowChecks checks);

}  // namespace clarion::check
