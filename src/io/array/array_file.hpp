#pragma once

#include <filesystem>

#include "base/array.hpp"

namespace clarion::io {

/// What a file says of an array besides its layout, for a result that takes its place.
struct ArrayMetadata {
    /// NumPy's Python text for an item that its DType does not settle: a bool, a complex number or a record.
    std::string description{};

    /// The image file whose metadata goes with these pixels, if any.
    std::filesystem::path image{};
};

struct StoredArray : base::Array {
    ArrayMetadata metadata{};
};

/// A .npy file, or an image as (height, width) or (height, width, channels). A pipe is taken for .npy.
StoredArray read_array(const std::filesystem::path& path);

/// Whether the extension is that of .npy or of an image format that can be written.
bool is_array_file_name(const std::filesystem::path& name);

/// Throws an Error if the format that `name` asks for cannot hold such an array. Gives the parts of its
/// image file that would be left out.
std::vector<std::string> check_writable(const base::ArrayLayout& layout, const ArrayMetadata& metadata,
                                        const std::filesystem::path& name);

/// Writes to `path` in the format that `name` asks for, which is also what messages call it.
void write_array(const StoredArray& array, const std::filesystem::path& path,
                 const std::filesystem::path& name);

/// A line for each row of the last axis, with digits that read back exactly. Records are their bytes.
std::string as_text(const base::Array& array);

}  // namespace clarion::io
