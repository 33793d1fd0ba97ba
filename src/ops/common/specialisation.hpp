#pragma once

#include <functional>
#include <optional>

#include "ops/common/embedded_program.hpp"

namespace clarion::detail {

/// A specialised program is built in the background once general ones have done this many samples for it. A
/// shorter job would gain less than its process might wait for the compiler at its exit.
inline constexpr std::uint64_t samples_worth_a_build = std::uint64_t{1} << 30U;

/// The program of `special`, if it can be had without waiting for a compiler. If not, the caller runs one of
/// the `general` programs on its `samples`, for the same result.
///
/// Where the first of those is not built either, the call has to wait anyway, and builds them all.
/// CLARION_SPECIALISE may be `always`, to wait for every specialised program, or `never`.
std::optional<Program> specialised_program(const Context& context, const Recipe& special,
                                           const std::function<std::vector<Recipe>()>& general,
                                           std::uint64_t samples);

}  // namespace clarion::detail
