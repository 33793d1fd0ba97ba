#pragma once

#include <vips/vips8>

#include <clarion/image.hpp>

#include <string>
#include <string_view>

namespace clarion::io {

/// A PGM's or PPM's white, where it is not the largest value of the sample type.
inline constexpr const char* white_field = "netpbm-white";

inline constexpr const char* pfm_scale_field = "pfm-scale";

/// What png_chunks_to_keep() gave.
inline constexpr const char* png_chunks_field = "kept-png-chunks";

inline ImageShape shape_of(const vips::VImage& image) {
    return {static_cast<std::size_t>(image.width()), static_cast<std::size_t>(image.height()),
            static_cast<std::size_t>(image.bands())};
}

inline std::size_t sample_bytes(const vips::VImage& image) {
    return vips_format_sizeof(image.format());
}

inline std::size_t row_bytes(const vips::VImage& image) {
    return shape_of(image).row_length() * sample_bytes(image);
}

inline bool has_field(const vips::VImage& image, const char* name) {
    return image.get_typeof(name) != 0;
}

/// Empty if there is none.
inline std::string blob_of(const vips::VImage& image, const char* name) {
    if (image.get_typeof(name) != VIPS_TYPE_BLOB) return "";
    std::size_t size = 0;
    const void* bytes = image.get_blob(name, &size);
    return {static_cast<const char*>(bytes), size};
}

inline void set_blob(const vips::VImage& image, const char* name, std::string_view bytes) {
    if (!bytes.empty()) vips_image_set_blob_copy(image.get_image(), name, bytes.data(), bytes.size());
}

/// `loader` is such as "tiff" or "png".
inline bool is_loaded_by(const vips::VImage& image, std::string_view loader) {
    return has_field(image, VIPS_META_LOADER) &&
           std::string_view(image.get_string(VIPS_META_LOADER)).starts_with(loader);
}

}  // namespace clarion::io
