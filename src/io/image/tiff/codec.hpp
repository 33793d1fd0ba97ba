#pragma once

#include "io/image/codecs.hpp"

namespace clarion::io::tiff {

/// As TiffCodecs::pages.
std::vector<TiffPage> read_pages(const ImageSource& source);

/// ImageJ may write one directory for a whole stack, whose slices then follow the first as bare samples.
/// Gives a page for each; `first` has the place of its own.
std::vector<TiffPage> imagej_slices(const TiffPage& first, const ImageSource& source);

/// How many images the ImageJ description of a page promises; 1 if there is none.
std::size_t imagej_image_count(const ImageFacts& page);

std::unique_ptr<Decoder> slice_decoder(const ImageSource& source, const TiffPage& page);

std::unique_ptr<Encoder> encoder(std::span<const ImageFacts> pages, const Destination& destination);

}  // namespace clarion::io::tiff
