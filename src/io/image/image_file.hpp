#pragma once

#include "io/image/codecs.hpp"
#include "io/image/spool.hpp"

namespace clarion::io {

/// An image file or a pipe, read by the library that is made for its kind. Have one open at a time.
class ImageFile {
public:
    /// Reads the headers. Throws an Error that gives the cause, for a file that cannot be read rightly.
    explicit ImageFile(const std::filesystem::path& name);

    [[nodiscard]] const std::filesystem::path& name() const { return source_.name; }
    [[nodiscard]] std::span<const ImageFacts> pages() const { return pages_; }

    /// Takes the place of the file's own nodata values. A stored mask stays.
    void set_nodata(std::optional<double> value);

    /// As Decoder::read(), with alpha as the last band wherever the file has it.
    void read(std::size_t page, std::size_t top, RawRows<std::byte> rows);

    /// For a page with a mask: a byte for each sample, which is 1 where it is missing.
    void read_mask(std::size_t page, std::size_t top, RawRows<std::byte> rows);

    /// Gives a finished TIFF what GDAL knows of this file, and names what of that it cannot hold.
    [[nodiscard]] std::vector<std::string> annotate(const Destination& tiff);

private:
    void open_exr();
    void open_tiff();
    void open_other(std::string_view start);
    void add_raster_facts();
    void check_sidecars_were_read();

    /// Makes `decoder_` and `raster_` those of a page.
    void turn_to(std::size_t page);

    std::optional<Spool> spool_;
    ImageSource source_;
    bool has_sidecars_ = false;
    std::vector<ImageFacts> pages_;

    std::vector<TiffPage> tiff_pages_;  // Empty if libvips reads it.
    std::vector<std::shared_ptr<Decoder>> exr_parts_;
    std::optional<std::size_t> current_page_;
    std::shared_ptr<Decoder> decoder_;
    std::shared_ptr<RasterDecoder> raster_;  // Often the same.
};

}  // namespace clarion::io
