#pragma once

// The modules that read and write image files, one to a library. image_file.cpp chooses among them.

#include <filesystem>
#include <memory>
#include <span>

#include "io/image/facts.hpp"
#include "io/module.hpp"

namespace clarion::io {

/// A regular file to read.
struct ImageSource {
    std::filesystem::path path;  ///< Absolute.
    std::filesystem::path name;  ///< For messages.
};

struct Destination {
    std::filesystem::path path;
    ImageFormat format;
    std::filesystem::path name;  ///< For messages.
};

/// Rows of an image, whatever its depth. Byte is const for an input.
template <class Byte>
struct RawRows {
    Byte* first;
    std::size_t count;
    std::size_t stride;  ///< In bytes.

    [[nodiscard]] Byte* row(std::size_t y) const { return first + y * stride; }
};

/// Reads one page.
class Decoder {
public:
    virtual ~Decoder() = default;

    [[nodiscard]] virtual const ImageFacts& facts() const = 0;

    /// Rows are neither rotated nor colour-converted, and damage is an Error. To go back may be to start
    /// over.
    virtual void read(std::size_t top, RawRows<std::byte> rows) = 0;
};

/// Writes pages from the top down, one after another. The facts that it was made with must outlive it.
class Encoder {
public:
    virtual ~Encoder() = default;

    /// The next rows, packed. They belong to one page.
    virtual void write(std::vector<std::byte> rows) = 0;

    /// Completes the file, and names what it turned out not to hold.
    [[nodiscard]] virtual std::vector<std::string> finish() = 0;
};

/// Pictures of one page: PNG, JPEG, plain TIFF and many more.
struct PictureCodecs {
    static constexpr Module module{"vips", "libvips", "libvips-dev", "CLARION_WITH_VIPS", "libvips42"};

    /// Whether a file that starts so is in one of the common formats.
    bool (*recognises)(std::string_view start);
    /// Null if no loader takes the file. Have one open at a time: libvips keeps one log of faults.
    std::unique_ptr<Decoder> (*open)(const ImageSource& source);
    std::unique_ptr<Encoder> (*create)(const ImageFacts& facts, const Destination& destination);
};

/// What a TIFF's directory says of a page. Overviews and masks are not pages.
struct TiffPage {
    ImageFacts facts;  ///< Of the samples as stored.
    std::uint64_t directory = 0;

    /// For a slice of an ImageJ stack that has one directory for all: where its samples start.
    std::optional<std::uint64_t> slice{};

    bool is_plain = false;     ///< libvips reads its pixels rightly.
    bool is_raster = false;    ///< It has GeoTIFF's or GDAL's tags, or a mask.
    bool has_palette = false;  ///< Its samples are places in a table of colours, and not amounts.
};

/// The structure and tags of TIFF files, which the other libraries pass on only in part.
struct TiffCodecs {
    static constexpr Module module{"tiff", "libtiff", "libtiff-dev", "CLARION_WITH_VIPS", "libtiff6"};

    std::vector<TiffPage> (*pages)(const ImageSource& source);
    std::unique_ptr<Decoder> (*open_slice)(const ImageSource& source, const TiffPage& page);
    std::unique_ptr<Encoder> (*create)(std::span<const ImageFacts> pages, const Destination& destination);
};

/// A page as GDAL sees it, with its sidecar files.
class RasterDecoder : public Decoder {
public:
    /// Fills a byte for each sample, with 1 where it is missing.
    virtual void read_mask(std::size_t top, RawRows<std::byte> rows) = 0;

    /// Gives a page of a finished TIFF this one's georeferencing, scale and the like, and names what it
    /// cannot hold.
    [[nodiscard]] virtual std::vector<std::string> annotate(const Destination& tiff, std::size_t page,
                                                            bool with_mask) = 0;
};

struct RasterCodecs {
    static constexpr Module module{"raster", "GDAL", "libgdal-dev", "CLARION_WITH_GDAL"};

    /// An elevation model or the like, in a format that libvips lacks. Null for other files.
    std::unique_ptr<RasterDecoder> (*open)(const ImageSource& source);
    std::unique_ptr<RasterDecoder> (*open_tiff)(const ImageSource& source, const TiffPage& page,
                                                bool is_first);
    /// Adds to what libvips found in a picture, whose pixels are left to libvips unless they have an odd
    /// depth. Null if GDAL lacks the format.
    std::unique_ptr<RasterDecoder> (*open_picture)(const ImageSource& source, const ImageFacts& picture);
    /// The name of the image that an Erdas .aux file says it describes; empty if it names none.
    std::string (*owner_of_aux)(const std::filesystem::path& file);
};

struct ExrCodecs {
    static constexpr Module module{"exr", "OpenEXR", "libopenexr-dev", "CLARION_WITH_EXR"};

    /// A decoder for each part.
    std::vector<std::unique_ptr<Decoder>> (*open)(const ImageSource& source);
    std::unique_ptr<Encoder> (*create)(std::span<const ImageFacts> pages, const Destination& destination);
};

}  // namespace clarion::io
