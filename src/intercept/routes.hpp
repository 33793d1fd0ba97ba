#pragma once

#include "intercept/call.hpp"

namespace clarion::intercept {

/// Points each entry that `driver` has at dispatch().
void install_routes(cl_icd_dispatch& table);

/// One of functions.def, once the routes are installed.
const Function& core_function(Api api);

/// One of extensions.def, with no way to the driver yet. Nothing for any other name, or where the platform
/// has a revision of the extension whose parameters are not known.
std::optional<Function> describe_extension_function(std::string_view name, cl_platform_id owner);

}  // namespace clarion::intercept
