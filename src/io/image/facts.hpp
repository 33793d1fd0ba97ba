#pragma once

// One page of an image file, described in terms that all the libraries share.

#include <clarion/dtype.hpp>
#include <clarion/image.hpp>

#include <any>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/image/image_format.hpp"

namespace clarion::io {

/// What an image file may hold. The modules do not link the library: of a DType they can use only what its
/// header defines, and not dispatch().
using ImageSamples = TypeList<std::uint8_t, std::int8_t, std::uint16_t, std::int16_t, std::uint32_t,
                              std::int32_t, float, double>;

enum class Colours {
    grey,
    rgb,
    cmyk,
    xyz,
    lab,
    lab8,  ///< Stored as an unsigned and two signed bytes, and read as int16.
};

/// Samples that are missing although ImageFacts::nodata does not say so.
enum class Mask {
    none,
    stored,       ///< In a mask band.
    from_nodata,  ///< By values that differ between bands, are inexact, or are places in a palette.
};

/// Something in a file that not every output can hold.
struct ImagePart {
    std::string name;                      ///< For messages, such as "georeferencing".
    std::optional<ImageFormat> kept_in{};  ///< The format that can.
};

/// Pixels to the millimetre.
struct Resolution {
    double x = 1;
    double y = 1;
};

struct ImageMetadata {
    std::string profile{};
    std::string xmp{};
    std::string iptc{};
    bool has_camera_exif = false;  ///< More than the size and orientation that any program writes.
    int orientation = 1;           ///< As in EXIF.
    std::optional<Resolution> resolution{};
    std::vector<ImagePart> parts{};

    // What each library needs to carry the rest from a file that it read to one that it writes.
    std::any for_vips{};
    std::any for_tiff{};
    std::any for_exr{};
};

struct ImageFacts {
    ImageShape shape;
    DType depth = dtype_of<std::uint8_t>;

    /// What the first bands mean. The others are alpha, or data such as near infrared.
    Colours colours = Colours::grey;
    std::optional<std::size_t> alpha_band{};  ///< In the file, counted from 0.
    bool is_premultiplied = false;
    bool white_is_zero = false;
    std::optional<int> netpbm_white{};  ///< Where it is not the largest value of the sample type.
    bool is_radiance = false;           ///< Its floats have 8 bits and a shared exponent.

    /// libvips would stretch its samples to fill their type, so GDAL reads them.
    bool has_odd_depth = false;

    std::optional<double> nodata{};
    Mask mask = Mask::none;

    std::size_t rows_held = 1;  ///< How many its decoder has to hold at once.
    ImageMetadata metadata{};

    [[nodiscard]] std::size_t row_bytes() const { return shape.row_length() * depth.size; }

    [[nodiscard]] std::size_t colour_bands() const {
        return colours == Colours::grey ? 1 : colours == Colours::cmyk ? 4 : 3;
    }

    /// The first that is neither colour nor alpha.
    [[nodiscard]] std::optional<std::size_t> data_band() const {
        const std::size_t band = colour_bands() + (alpha_band == colour_bands() ? 1 : 0);
        return band < shape.channels ? std::optional(band) : std::nullopt;
    }
};

}  // namespace clarion::io
