#include "io/image/tiff/tags.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clarion::io::tiff {

namespace {

constexpr std::uint32_t first_private_tag = 32768;
constexpr std::uint32_t gdal_metadata_tag = 42112;
constexpr std::uint32_t gdal_nodata_tag = 42113;

/// Any text is carried over too. Other tags may hold places in the file, or describe the unfiltered samples.
constexpr std::array<std::uint32_t, 14> carried_lists{
    TIFFTAG_WHITEPOINT,
    TIFFTAG_PRIMARYCHROMATICITIES,
    TIFFTAG_XMLPACKET,
    TIFFTAG_RICHTIFFIPTC,
    TIFFTAG_PHOTOSHOP,
    TIFFTAG_ICCPROFILE,
    33550,
    33922,
    34264,
    34735,
    34736,
    50844,  // GeoTIFF's, and a satellite's RPC model.
    50838,
    50839,  // ImageJ's labels, display ranges and overlays.
};

/// GDAL gives the first two their values, and the others are about the layout of the samples.
constexpr std::array<std::uint32_t, 7> replaced_tags{
    gdal_metadata_tag, gdal_nodata_tag,    TIFFTAG_LERC_PARAMETERS, TIFFTAG_MATTEING,
    TIFFTAG_DATATYPE,  TIFFTAG_IMAGEDEPTH, TIFFTAG_TILEDEPTH};

std::vector<std::uint32_t> listed_tags(TIFF* tiff) {
    std::vector<std::uint32_t> tags(TIFFGetTagListCount(tiff));
    for (int i = 0; i < std::ssize(tags); ++i) tags[i] = TIFFGetTagListEntry(tiff, i);
    return tags;
}

/// How libtiff hands over a value depends on who described the tag to it: itself, GDAL or nobody.
std::optional<TagValue> read_list(TIFF* tiff, const TIFFField* field) {
    const std::uint32_t tag = TIFFFieldTag(field);
    const TIFFDataType type = TIFFFieldDataType(field);
    const char* values = nullptr;
    std::uint32_t count = 0;
    if (TIFFFieldSetGetCountSize(field) == 4) {
        TIFFGetField(tiff, tag, &count, &values);
    } else if (std::uint16_t short_count = 0; TIFFFieldSetGetCountSize(field) == 2) {
        TIFFGetField(tiff, tag, &short_count, &values);
        count = short_count;
    } else if ((type == TIFF_ASCII || TIFFFieldReadCount(field) > 1) &&
               TIFFGetField(tiff, tag, &values) != 0) {
        count = type == TIFF_ASCII ? static_cast<std::uint32_t>(std::string_view(values).size() + 1)
                                   : TIFFFieldReadCount(field);
    }
    if (values == nullptr) return std::nullopt;
    const std::size_t size = type == TIFF_ASCII ? 1 : TIFFFieldSetGetSize(field);
    return TagValue{type, count, {values, count * size}};
}

void write_list(TIFF* tiff, std::uint32_t tag, const TagValue& value) {
    static std::string name = "carried over";
    const TIFFFieldInfo unknown{tag, TIFF_VARIABLE2, TIFF_VARIABLE2, value.type, FIELD_CUSTOM, 1,
                                1,   name.data()};
    if (TIFFFindField(tiff, tag, TIFF_ANY) == nullptr) TIFFMergeFieldInfo(tiff, &unknown, 1);
    const TIFFField* field = TIFFFindField(tiff, tag, TIFF_ANY);
    // A file may give a tag another type than libtiff knows it by.
    if (field == nullptr ||
        (TIFFFieldDataType(field) == TIFF_ASCII
             ? value.type != TIFF_ASCII
             : value.bytes.size() != std::size_t{value.count} * TIFFFieldSetGetSize(field)))
        return;
    if (TIFFFieldPassCount(field) != 0) {
        TIFFSetField(tiff, tag, value.count, value.bytes.c_str());
    } else {
        TIFFSetField(tiff, tag, value.bytes.c_str());
    }
}

std::string name_of_tag(std::uint32_t tag) {
    switch (tag) {
        case TIFFTAG_EXIFIFD: return "EXIF data";
        case TIFFTAG_GPSIFD: return "GPS position";
        case TIFFTAG_IMAGESOURCEDATA: return "stack of Photoshop layers";
        default: return fmt::format("TIFF tag {}", tag);
    }
}

void read_lists(TIFF* tiff, Tags& tags, std::vector<ImagePart>& parts) {
    for (const std::uint32_t tag : listed_tags(tiff)) {
        const TIFFField* field = TIFFFindField(tiff, tag, TIFF_ANY);
        if (field == nullptr || std::ranges::count(replaced_tags, tag) != 0) continue;
        if (TIFFFieldDataType(field) == TIFF_ASCII || std::ranges::count(carried_lists, tag) != 0) {
            if (auto value = read_list(tiff, field)) tags.lists.emplace(tag, std::move(*value));
        } else if (tag >= first_private_tag) {
            parts.push_back({name_of_tag(tag)});
        }
    }
}

void read_tables(const Handle& file, std::uint32_t tag, Tags& tags) {
    const auto bits = file.number<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    std::array<const std::uint16_t*, 3> found{};
    if ((bits != 8 && bits != 16) || TIFFGetField(file.get(), tag, &found[0], &found[1], &found[2]) == 0)
        return;
    for (std::size_t i = 0; i < found.size(); ++i) {
        const std::uint16_t* table = found[i] != nullptr ? found[i] : found[0];
        tags.tables[tag][i].assign(table, table + (std::size_t{1} << bits));
    }
}

void read_numbers(TIFF* tiff, Tags& tags) {
    for (const std::uint32_t tag :
         {TIFFTAG_XRESOLUTION, TIFFTAG_YRESOLUTION, TIFFTAG_XPOSITION, TIFFTAG_YPOSITION}) {
        if (float value = 0; TIFFGetField(tiff, tag, &value) != 0) tags.fractions[tag] = value;
    }
    for (const std::uint32_t tag : {TIFFTAG_RESOLUTIONUNIT, TIFFTAG_INKSET}) {
        if (std::uint16_t value = 0; TIFFGetField(tiff, tag, &value) != 0) tags.shorts[tag] = value;
    }
    if (std::array<std::uint16_t, 2> page{}; TIFFGetField(tiff, TIFFTAG_PAGENUMBER, &page[0], &page[1]) != 0)
        tags.page_number = page;
}

void read_resolution(const Handle& file, ImageMetadata& metadata) {
    const double x = file.number<float>(TIFFTAG_XRESOLUTION);
    const double y = file.number<float>(TIFFTAG_YRESOLUTION);
    const auto unit = file.number<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT);
    if (x <= 0 || y <= 0 || (x == 1 && y == 1)) return;
    if (unit == RESUNIT_NONE) return metadata.parts.push_back({"pixel size", ImageFormat::tiff});
    const double millimetres = unit == RESUNIT_CENTIMETER ? 10 : 25.4;
    metadata.resolution = {x / millimetres, y / millimetres};
}

/// For a page from another format.
Tags tags_for(const ImageMetadata& metadata) {
    Tags tags;
    const auto add = [&](std::uint32_t tag, const std::string& bytes) {
        if (!bytes.empty())
            tags.lists[tag] = {TIFF_UNDEFINED, static_cast<std::uint32_t>(bytes.size()), bytes};
    };
    add(TIFFTAG_ICCPROFILE, metadata.profile);
    add(TIFFTAG_XMLPACKET, metadata.xmp);
    add(TIFFTAG_RICHTIFFIPTC, metadata.iptc);
    if (metadata.resolution) {
        tags.fractions = {{TIFFTAG_XRESOLUTION, static_cast<float>(metadata.resolution->x * 25.4)},
                          {TIFFTAG_YRESOLUTION, static_cast<float>(metadata.resolution->y * 25.4)}};
        tags.shorts[TIFFTAG_RESOLUTIONUNIT] = RESUNIT_INCH;
    }
    return tags;
}

}  // namespace

std::string Tags::bytes(std::uint32_t tag) const {
    const auto value = lists.find(tag);
    return value != lists.end() ? value->second.bytes : "";
}

bool has_any_tag(const Handle& file, std::initializer_list<std::uint32_t> tags) {
    const std::vector<std::uint32_t> listed = listed_tags(file.get());
    return std::ranges::find_first_of(listed, tags) != listed.end();
}

ImageMetadata read_metadata(const Handle& file) {
    const auto photometric = file.number<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
    ImageMetadata metadata{.orientation = file.number<std::uint16_t>(TIFFTAG_ORIENTATION)};
    Tags tags{.is_big_endian = TIFFIsBigEndian(file.get()) != 0,
              .bands_are_grey = photometric == PHOTOMETRIC_MINISBLACK};
    read_lists(file.get(), tags, metadata.parts);
    read_numbers(file.get(), tags);
    read_resolution(file, metadata);
    read_tables(file, TIFFTAG_TRANSFERFUNCTION, tags);
    if (!tags.tables.empty()) metadata.parts.push_back({"gamma", ImageFormat::tiff});
    if (const auto bits = file.number<std::uint16_t>(TIFFTAG_BITSPERSAMPLE); bits > 8 && bits < 16) {
        tags.shorts[TIFFTAG_MAXSAMPLEVALUE] = static_cast<std::uint16_t>((1U << bits) - 1);
        metadata.parts.push_back({fmt::format("{}-bit range", bits), ImageFormat::tiff});
    }
    if (tags.is_from_imagej()) {
        metadata.parts.push_back({"ImageJ calibration", ImageFormat::tiff});
        // To ImageJ the samples are amounts, and the palette only a way to show them.
        if (photometric == PHOTOMETRIC_PALETTE) read_tables(file, TIFFTAG_COLORMAP, tags);
        if (tags.tables.contains(TIFFTAG_COLORMAP))
            metadata.parts.push_back({"colour table", ImageFormat::tiff});
    }
    metadata.profile = tags.bytes(TIFFTAG_ICCPROFILE);
    metadata.xmp = tags.bytes(TIFFTAG_XMLPACKET);
    metadata.iptc = tags.bytes(TIFFTAG_RICHTIFFIPTC);
    metadata.for_tiff = std::move(tags);
    return metadata;
}

void write_metadata(const Handle& file, const ImageFacts& page) {
    TIFF* tiff = file.get();
    Tags tags = tags_of(page) != nullptr ? *tags_of(page) : tags_for(page.metadata);
    if (page.nodata) {
        const std::string text = fmt::format("{}", *page.nodata);
        tags.lists[gdal_nodata_tag] = {TIFF_ASCII, static_cast<std::uint32_t>(text.size() + 1), text};
    }
    for (const auto& [tag, value] : tags.lists) write_list(tiff, tag, value);
    for (const auto& [tag, value] : tags.fractions) TIFFSetField(tiff, tag, double{value});
    for (const auto& [tag, value] : tags.shorts) TIFFSetField(tiff, tag, value);
    for (const auto& [tag, tables] : tags.tables)
        TIFFSetField(tiff, tag, tables[0].data(), tables[1].data(), tables[2].data());
    if (const auto& number = tags.page_number)
        TIFFSetField(tiff, TIFFTAG_PAGENUMBER, (*number)[0], (*number)[1]);
    if (page.metadata.orientation != 1) TIFFSetField(tiff, TIFFTAG_ORIENTATION, page.metadata.orientation);
}

}  // namespace clarion::io::tiff
