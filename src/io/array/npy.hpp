#pragma once

#include <iosfwd>

#include "io/array/array.hpp"

namespace clarion::io {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// Reads NumPy's format, versions 1 to 3, from a file or a pipe. Objects, text, dates, an .npz, damage and
/// sizes past max_array_bytes each give an Error, before memory is taken for the values.
Array read_npy(const std::filesystem::path& path);

void write_npy(const Array& array, std::ostream& file);

}  // namespace clarion::io
