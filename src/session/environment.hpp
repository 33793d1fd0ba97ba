#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace clarion::session {

/// By name. An empty value unsets the variable.
using Variables = std::map<std::string, std::string, std::less<>>;

/// The libOpenCL.so.1 that adds the layer to loaders that do not know layers.
std::filesystem::path shim_file();

/// The command's own environment with these changes, and those that make a program and its children load the
/// layer; under the checker, also the heap library.
std::vector<std::string> environment_with_layer(Variables changes);

}  // namespace clarion::session
