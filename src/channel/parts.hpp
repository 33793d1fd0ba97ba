#pragma once

// The files that the command has a program load.

#include <filesystem>
#include <string>

namespace clarion::channel {

/// Both lie in lib/clarion.
constexpr const char* layer_name = "check_layer.so";
constexpr const char* shim_name = "front/libOpenCL.so.1";

/// It lies beside the shim, and learns the program's heap blocks.
constexpr const char* heap_name = "libclarion_heap.so";

/// Of this or any other installation. A wheel holds no links, so there each of its names is a file.
inline bool is_shim(const std::filesystem::path& library) {
    std::error_code ignored;
    return std::filesystem::canonical(library, ignored).parent_path().string().ends_with("/clarion/front");
}

}  // namespace clarion::channel
