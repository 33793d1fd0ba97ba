#pragma once

#include "instrumented/context.hpp"
#include "rewrite/unit.hpp"

namespace clarion::instrumented {

/// What the device's compiler, given these options, has predefined under these names. Another preprocessor
/// would silently take other branches than the driver, so it is asked, with a kernel; answers are cached.
/// Throws Uncheckable.
rewrite::DriverMacros ask_driver(Context& context, cl_device_id device, const std::string& options,
                                 const std::vector<std::string>& names);

/// The names that programs test most, and those that choose the language.
std::vector<std::string> usual_macro_names(cl_device_id device);

}  // namespace clarion::instrumented
