#pragma once

#include <fmt/core.h>

#include <clarion/error.hpp>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "base/system/paths.hpp"

namespace clarion::base {

/// Throws the Error "cannot VERB 'path': cause". The cause is errno's unless one is given.
[[noreturn]] inline void fail_to(std::string_view verb, const std::filesystem::path& path,
                                 std::string_view cause = std::generic_category().message(errno)) {
    throw Error(fmt::format("cannot {} '{}': {}", verb, text_of(path), cause));
}

}  // namespace clarion::base
