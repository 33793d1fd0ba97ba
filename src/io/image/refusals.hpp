#pragma once

// What is refused from a file's header, each with an Error.

#include "io/image/codecs.hpp"

namespace clarion::io {

/// Absurd sizes.
void check_size(const ImageFacts& page, const ImageSource& source);

/// A format that has no place for the pages of the file `name`, or for their samples, bands, size,
/// orientation or profile. Gives the lesser things that it would leave out.
std::vector<std::string> check_fits(std::span<const ImageFacts> pages, ImageFormat format,
                                    const std::filesystem::path& name);

}  // namespace clarion::io
