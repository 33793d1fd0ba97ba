#pragma once

#include <ImfHeader.h>

#include "io/image/codecs.hpp"

namespace clarion::io::exr {

/// A part's channels in the order of its bands: R, G and B, or else Y; then A; then the rest by name.
std::vector<std::string> bands_of(const Imf::Header& header);

/// Throws an Error for a part that cannot be filtered.
ImageFacts facts_of_part(const Imf::Header& header, const std::filesystem::path& name);

/// That of the part which the page came from, if it did, for scan lines without loss.
Imf::Header header_for(const ImageFacts& page);

}  // namespace clarion::io::exr
