#pragma once

// Clarion's strings are UTF-8. On Windows a path is UTF-16, and its own conversions may use a code page that
// lacks most characters. So make a path from text with path_from(). The library also needs text_of(); in the
// command, whose manifest makes the code page UTF-8, path.string() does as well.

#include <filesystem>
#include <string>
#include <string_view>

namespace clarion::base {

std::string text_of(const std::filesystem::path& path);

std::filesystem::path path_from(std::string_view text);

/// The absolute name by which a driver's compiler opens a file.
std::string path_for_driver(const std::filesystem::path& path);

struct IncludeFolder {
    std::string operand;  ///< What follows -I.
    std::string logged;   ///< How the compiler's log then starts the names of its files.
};

/// For a folder of any name, though drivers split their options at blanks.
IncludeFolder include_folder(const std::filesystem::path& folder);

// These two are empty where the environment does not say.
std::filesystem::path home_folder();
std::filesystem::path user_cache_folder();

/// The file of the running program.
std::filesystem::path own_program();

}  // namespace clarion::base
