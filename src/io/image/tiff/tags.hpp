#pragma once

// The tags that say what a page means, on their way from one TIFF to another.

#include <map>

#include "io/image/facts.hpp"
#include "io/image/tiff/handle.hpp"

namespace clarion::io::tiff {

/// Text or a list of numbers, in the host's byte order.
struct TagValue {
    TIFFDataType type;
    std::uint32_t count;
    std::string bytes;
};

/// Three tables, with an entry for each value of a sample.
using ColourTables = std::array<std::vector<std::uint16_t>, 3>;

/// What ImageMetadata::for_tiff holds.
struct Tags {
    std::map<std::uint32_t, TagValue> lists;
    std::map<std::uint32_t, float> fractions;
    std::map<std::uint32_t, std::uint16_t> shorts;
    std::map<std::uint32_t, ColourTables> tables;
    std::optional<std::array<std::uint16_t, 2>> page_number;
    bool is_big_endian = false;  ///< ImageJ's own tags hold numbers in the file's order.
    bool bands_are_grey = false;

    /// The bytes of a tag; empty if there is none.
    [[nodiscard]] std::string bytes(std::uint32_t tag) const;

    [[nodiscard]] bool is_from_imagej() const {
        return bytes(TIFFTAG_IMAGEDESCRIPTION).starts_with("ImageJ=");
    }
};

bool has_any_tag(const Handle& file, std::initializer_list<std::uint32_t> tags);

/// Of the current directory.
ImageMetadata read_metadata(const Handle& file);

/// Null for a page that does not come from a TIFF.
inline const Tags* tags_of(const ImageFacts& page) {
    return std::any_cast<Tags>(&page.metadata.for_tiff);
}

/// To the current directory, which already says how the samples are laid out.
void write_metadata(const Handle& file, const ImageFacts& page);

}  // namespace clarion::io::tiff
