#pragma once

// Rows out of a file and into one, with their samples as libvips lays them out.

#include <vips/vips8>

#include "io/image/vips/input_file.hpp"

namespace clarion::io {

class VipsRows {
public:
    virtual ~VipsRows() = default;

    /// Only to ask for its size, sample format and metadata.
    [[nodiscard]] virtual const vips::VImage& header() const = 0;

    virtual void read(std::size_t top, RawRows<std::byte> rows) = 0;
};

/// Among libvips' loaders that need no file name, which are those of the common formats; null if none takes
/// it.
const char* find_source_loader(const vips::VSource& source);

/// Null if no loader takes the file.
std::unique_ptr<VipsRows> vips_decoder(InputFile& file);

/// These write the metadata of `header`, which has no pixels and becomes the encoder's own.
std::unique_ptr<Encoder> vips_encoder(const vips::VImage& header, const Destination& destination);
std::unique_ptr<Encoder> png_encoder(const vips::VImage& header, const Destination& destination);

// PBM, PGM, PPM and PFM. libvips 8.14 pads some of them with black when they are cut short, maps others into
// memory whole, writes no largest value but 255 and 65535, and holds PFM upside down. Netpbm's own library
// has no PFM, and ends the process on an error.

bool is_netpbm(std::string_view start);
std::unique_ptr<VipsRows> netpbm_decoder(InputFile& file);
std::unique_ptr<Encoder> netpbm_encoder(const vips::VImage& header, const Destination& destination);

}  // namespace clarion::io
