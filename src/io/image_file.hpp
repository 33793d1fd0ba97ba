#pragma once

#include <clarion/image.hpp>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "io/image_format.hpp"
#include "io/module.hpp"

namespace clarion::io {

inline constexpr std::uint64_t max_image_bytes = std::uint64_t{4} << 30;

/// An 8-bit image from a file, with its orientation, colour profile and other metadata.
class ImageFile {
public:
    virtual ~ImageFile() = default;

    [[nodiscard]] virtual bool has_alpha() const = 0;

    /// True of a TIFF from a pipe, whose last band is taken for alpha although its tags may say otherwise.
    [[nodiscard]] virtual bool alpha_is_assumed() const = 0;

    /// What the file holds and save() leaves out, such as "georeferencing".
    [[nodiscard]] virtual std::vector<std::string> unsaved_parts() const = 0;

    /// Throws an Error if the format has no place for this image's channels, size, orientation or profile.
    virtual void check_fits(ImageFormat format) const = 0;

    /// Decodes on the first call, neither rotated nor colour-converted. A damaged file is an Error.
    [[nodiscard]] virtual ImageView<std::uint8_t> pixels() = 0;

    /// Writes pixels(), as they are now, with the metadata. Messages call the file `name`.
    virtual void save(const std::filesystem::path& path, ImageFormat format,
                      const std::filesystem::path& name) = 0;
};

class ImageCodecs {
public:
    static constexpr Module module{"vips", "libvips", "libvips-dev", "CLARION_WITH_VIPS"};

    virtual ~ImageCodecs() = default;

    /// Reads the header, and refuses all but one page of 8-bit pixels with 1 to 4 channels.
    [[nodiscard]] virtual std::unique_ptr<ImageFile> open(const std::filesystem::path& path) const = 0;
};

}  // namespace clarion::io
