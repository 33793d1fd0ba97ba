#pragma once

#include "rewrite/plugin.hpp"

namespace clarion::checks::uninit {

/// Follows unwritten private memory into the values that are made from it, and counts a fault where one is
/// used.
std::unique_ptr<rewrite::Plugin> make_private_plugin(rewrite::Rewriting& rewriting);

}  // namespace clarion::checks::uninit
