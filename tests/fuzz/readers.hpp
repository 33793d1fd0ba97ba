#pragma once

#include <string_view>

namespace clarion::fuzz {

/// Gives the bytes to the reader that has this folder in corpus/, and says whether it took them. Whatever is
/// thrown is a fault: a refusal of the wrong type, or a std::logic_error for a promise that the reader broke.
bool is_accepted(std::string_view reader, std::string_view bytes);

}  // namespace clarion::fuzz
