#pragma once

// The four programs of `clarion demo`. Each prints its report, and throws unless its result validates.

#include <clarion/blur.hpp>

namespace clarion::cli::demo {

void hello(const Context& context);
void square(const DeviceGroup& group);
void blur(const DeviceGroup& group, Rounding rounding);
void idw(const DeviceGroup& group);

}  // namespace clarion::cli::demo
