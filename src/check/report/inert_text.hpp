#pragma once

#include <string>
#include <string_view>

namespace clarion::check {

/// One line that cannot steer a terminal: control characters and bytes that are not UTF-8 become \xNN.
std::string inert(std::string_view text);

}  // namespace clarion::check
