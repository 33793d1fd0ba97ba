#pragma once

// The four programs of `clarion demo`. Each prints its report, and throws unless its result validates.

#include <clarion/blur.hpp>

namespace clarion::cli::demo {

void hello(const Context& context);
void square(const Context& context);
void blur(const Context& context, Rounding rounding);
void idw(const Context& context);

}  // namespace clarion::cli::demo
