#pragma once

// Everything that differs between operating systems.

#include <optional>
#include <string>

namespace clarion::detail {

/// Has `notice` run in the child of every later fork, where it may do only what a signal handler may.
void on_fork(void (*notice)());

bool library_is_loaded(const std::string& name);

/// Loads a shared library for good. Gives the system's message if that fails.
std::optional<std::string> library_load_error(const std::string& name);

}  // namespace clarion::detail
