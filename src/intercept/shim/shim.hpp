#pragma once

// Some loaders, such as the CUDA toolkit's, ignore OPENCL_LAYERS. The front is a libOpenCL.so.1 that comes
// first on the library path, opens the loader that the program would have got, and adds the layer where
// that one does not. Another loader in its place would list other platforms, or in another order.

#include <filesystem>
#include <string>

namespace clarion::intercept {

/// Both lie in lib/clarion.
constexpr const char* layer_name = "check_layer.so";
constexpr const char* front_name = "front/libOpenCL.so.1";

/// Of this or any other installation.
inline bool is_front(const std::filesystem::path& library) {
    std::error_code ignored;
    return std::filesystem::canonical(library, ignored)
        .string()
        .ends_with(std::string("/clarion/") + front_name);
}

}  // namespace clarion::intercept
