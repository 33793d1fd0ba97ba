#pragma once

// A build's options, and which of them a capture may hold.

#include <filesystem>

#include "captured/manifest.hpp"

namespace clarion::captured {

struct SortedOptions {
    std::map<std::string, std::string> macros;
    std::vector<std::filesystem::path> folders;  ///< From -I.
    std::vector<std::string> others;             ///< Each is portable.
};

/// Leaves out what only asks for files to be kept. Throws an Error for an option that it does not know.
SortedOptions sort_options(std::string_view options);

/// Whether the word is known to make no compiler read or write a file.
bool is_portable_option(std::string_view word);

/// Whether only one vendor's compiler takes it.
bool is_vendor_option(std::string_view word);

/// Whether `#define NAME VALUE` is one line that defines NAME.
bool is_definition(std::string_view name, std::string_view value);

}  // namespace clarion::captured
