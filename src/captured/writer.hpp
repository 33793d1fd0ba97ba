#pragma once

// Writes a capture. Any number of threads and processes may store into one folder, which must exist.
// Each function throws an Error that names the file.

#include <filesystem>
#include <span>

#include "captured/manifest.hpp"

namespace clarion::captured {

struct Stored {
    Hash hash;
    std::uint64_t new_bytes = 0;  ///< The file's size, or 0 if the folder had it already.
};

/// What store_contents() would call these bytes.
Hash hash_of_contents(std::span<const std::byte> bytes);

/// Writes data/HASH.npy, whole or not at all.
Stored store_contents(const std::filesystem::path& folder, std::span<const std::byte> bytes);

/// Writes sources/HASH.cl.
Stored store_source(const std::filesystem::path& folder, std::string_view text);

/// Writes manifest.json, and removes the files of data/ and sources/ that it does not name. Call it last.
void finish(const std::filesystem::path& folder, const Manifest& manifest);

}  // namespace clarion::captured
