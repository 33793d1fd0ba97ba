#include "io/image/image_format.hpp"

#include "base/text.hpp"

namespace clarion::io {

std::optional<ImageFormat> image_format_of(const std::filesystem::path& path) {
    const std::string extension = base::lowercase(path.extension().string());
    if (extension == ".png") return ImageFormat::png;
    if (extension == ".jpg" || extension == ".jpeg") return ImageFormat::jpeg;
    if (extension == ".tif" || extension == ".tiff") return ImageFormat::tiff;
    if (extension == ".webp") return ImageFormat::webp;
    if (extension == ".pgm") return ImageFormat::pgm;
    if (extension == ".ppm") return ImageFormat::ppm;
    if (extension == ".pnm") return ImageFormat::pnm;
    if (extension == ".pfm") return ImageFormat::pfm;
    if (extension == ".hdr") return ImageFormat::radiance;
    if (extension == ".exr") return ImageFormat::exr;
    return std::nullopt;
}

}  // namespace clarion::io
