#pragma once

// OpenCL C's rules for the format of printf, which are not quite C's.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace clarion::checks::printf_formats {

/// One that follows the format, after promotion.
struct Argument {
    enum class Kind { integer, floating, pointer, string_literal, other };

    Kind kind = Kind::other;
    std::size_t size = 0;   ///< Of one lane, in bytes.
    std::size_t lanes = 1;  ///< 1 for a scalar.
    std::string type;       ///< As written.
};

struct Verdict {
    std::string fault;  ///< The first: "'%d' takes an int, but argument 2 is float". Empty if there is none.
    bool may_follow_pointer = false;  ///< The call has a fault, and a conversion that takes an address.
};

/// What is undefined and yet the same everywhere passes: the other signedness, `%lf`, a flag with no meaning.
Verdict judge(std::string_view format, std::span<const Argument> arguments);

}  // namespace clarion::checks::printf_formats
