#pragma once

#include "io/array/array.hpp"

namespace clarion::io {

/// A .npy file, or an image as (height, width) or (height, width, channels). A pipe is taken for .npy.
Array read_array(const std::filesystem::path& path);

/// Whether the extension is that of .npy or of an image format that can be written.
bool is_array_file_name(const std::filesystem::path& name);

/// Throws an Error if the format that `name` asks for cannot hold such an array. Gives the parts of its
/// image file that would be left out.
std::vector<std::string> check_writable(const ArrayLayout& layout, const std::filesystem::path& name);

/// Writes to `path` in the format that `name` asks for, which is also what messages call it.
void write_array(const Array& array, const std::filesystem::path& path, const std::filesystem::path& name);

}  // namespace clarion::io
