#pragma once

// The files of a capture's folder, for its writer and its reader.

#include "captured/manifest.hpp"

namespace clarion::captured {

inline constexpr std::string_view manifest_name = "manifest.json";

/// "data/HASH.npy".
std::string contents_name(const Hash& hash);

/// "sources/HASH.cl".
std::string source_name(const Hash& hash);

/// What comes before so many bytes in their .npy file.
std::string contents_header(std::uint64_t size);

Hash hash_of_file(std::string_view header, std::string_view body);

}  // namespace clarion::captured
