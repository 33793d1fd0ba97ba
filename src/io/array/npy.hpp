#pragma once

#include <iosfwd>

#include "io/array/array_file.hpp"

namespace clarion::io {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// Reads NumPy's format, versions 1 to 3, from a file or a pipe. Objects, text, dates, an .npz, damage and
/// sizes past max_array_bytes each give an Error, before memory is taken for the values.
StoredArray read_npy(const std::filesystem::path& path);

void write_npy(const StoredArray& array, std::ostream& file);

}  // namespace clarion::io
