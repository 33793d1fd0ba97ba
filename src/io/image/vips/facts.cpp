#include "io/image/vips/facts.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "io/image/damage.hpp"
#include "io/image/vips/fields.hpp"
#include "io/image/vips/png_chunks.hpp"

namespace clarion::io {

namespace {

using vips::VImage;

constexpr std::array<std::pair<VipsBandFormat, DType>, 8> vips_depths{
    {{VIPS_FORMAT_UCHAR, dtype_of<std::uint8_t>},
     {VIPS_FORMAT_CHAR, dtype_of<std::int8_t>},
     {VIPS_FORMAT_USHORT, dtype_of<std::uint16_t>},
     {VIPS_FORMAT_SHORT, dtype_of<std::int16_t>},
     {VIPS_FORMAT_UINT, dtype_of<std::uint32_t>},
     {VIPS_FORMAT_INT, dtype_of<std::int32_t>},
     {VIPS_FORMAT_FLOAT, dtype_of<float>},
     {VIPS_FORMAT_DOUBLE, dtype_of<double>}}};

Colours colours_of(const VImage& image) {
    const VipsInterpretation said = image.interpretation();
    const bool is_float = image.format() == VIPS_FORMAT_FLOAT;
    if (said == VIPS_INTERPRETATION_CMYK && image.bands() >= 4) return Colours::cmyk;
    if (image.bands() < 3) return Colours::grey;
    if ((said == VIPS_INTERPRETATION_LABS && image.format() == VIPS_FORMAT_SHORT) ||
        (said == VIPS_INTERPRETATION_LAB && is_float))
        return Colours::lab;
    if (said == VIPS_INTERPRETATION_XYZ && image.bands() == 3 && is_float) return Colours::xyz;
    const bool says_rgb = said == VIPS_INTERPRETATION_sRGB || said == VIPS_INTERPRETATION_RGB16 ||
                          said == VIPS_INTERPRETATION_scRGB;
    return image.bands() > 4 && !says_rgb ? Colours::grey : Colours::rgb;
}

VipsInterpretation interpretation_of(const ImageFacts& facts) {
    const bool is_float = facts.depth == dtype_of<float>;
    const bool is_16_bit = facts.depth == dtype_of<std::uint16_t>;
    switch (facts.colours) {
        case Colours::grey: return is_16_bit ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_B_W;
        case Colours::cmyk: return VIPS_INTERPRETATION_CMYK;
        case Colours::xyz: return VIPS_INTERPRETATION_XYZ;
        case Colours::lab: return is_float ? VIPS_INTERPRETATION_LAB : VIPS_INTERPRETATION_LABS;
        case Colours::lab8: return VIPS_INTERPRETATION_LABQ;
        case Colours::rgb: break;
    }
    return is_float    ? VIPS_INTERPRETATION_scRGB
           : is_16_bit ? VIPS_INTERPRETATION_RGB16
                       : VIPS_INTERPRETATION_sRGB;
}

bool is_decoded_by_rows(const VImage& image) {
    return !has_field(image, "interlaced") &&
           std::ranges::any_of(
               std::initializer_list<std::string_view>{"tiff", "png", "jpegload", "netpbm", "rad", "vips"},
               [&](std::string_view loader) { return is_loaded_by(image, loader); });
}

std::uint64_t frames_of(const VImage& image, InputFile& file) {
    // To libvips, a TIFF's overviews and JPEG 2000's levels of detail are pages.
    if (is_loaded_by(image, "tiff") || is_loaded_by(image, "jp2k")) return 1;
    return is_loaded_by(image, "png") ? png_frame_count(file) : vips_image_get_n_pages(image.get_image());
}

void* copy_field(VipsImage* /*from*/, const char* name, GValue* value, void* to) {
    constexpr std::array<std::string_view, 11> not_metadata{"width",  "height",         "bands",   "format",
                                                            "coding", "interpretation", "xoffset", "yoffset",
                                                            "xres",   "yres",           "filename"};
    if (std::ranges::count(not_metadata, name) == 0) vips_image_set(static_cast<VipsImage*>(to), name, value);
    return nullptr;
}

std::vector<ImagePart> parts_of(const VImage& image, InputFile& file) {
    if (is_loaded_by(image, "png")) return png_parts(file);
    if (is_loaded_by(image, "fits")) return {{"FITS header"}};
    if (is_loaded_by(image, "nifti") || is_loaded_by(image, "analyze"))
        return {{"voxel size and orientation"}};
    if (has_field(image, pfm_scale_field) && image.get_double(pfm_scale_field) != 1)
        return {{"scale", ImageFormat::pfm}};
    if (has_field(image, "rad-expos") && image.get_double("rad-expos") != 1)
        return {{"exposure", ImageFormat::radiance}};
    return {};
}

std::optional<double> fits_number(const VImage& image, std::string_view keyword) {
    const std::string start = fmt::format("{:<8}= ", keyword);
    for (int record = 0;; ++record) {
        const std::string field = fmt::format("fits-{}", record);
        if (!has_field(image, field.c_str())) return std::nullopt;
        std::string text = image.get_string(field.c_str());
        if (!text.starts_with(start)) continue;
        std::ranges::replace(text, 'D', 'E');  // Fortran's exponent.
        return g_ascii_strtod(&text[start.size()], nullptr);
    }
}

/// BLANK is a stored integer, and libvips gives the samples scaled.
std::optional<double> fits_nodata(const VImage& image) {
    const std::optional<double> blank = fits_number(image, "BLANK");
    if (!blank || fits_number(image, "BITPIX") < 0) return std::nullopt;
    return *blank * fits_number(image, "BSCALE").value_or(1) + fits_number(image, "BZERO").value_or(0);
}

bool has_camera_exif(const VImage& image) {
    return std::ranges::any_of(std::array{"exif-ifd0-Make", "exif-ifd0-Artist", "exif-ifd0-Copyright",
                                          "exif-ifd2-DateTimeOriginal", "exif-ifd3-GPSLatitude"},
                               [&](const char* field) { return has_field(image, field); });
}

ImageMetadata metadata_of(const VImage& image, InputFile& file) {
    // A copy, which does not keep the loader alive.
    const VImage fields(vips_image_new());
    vips_image_map(image.get_image(), copy_field, fields.get_image());
    if (is_loaded_by(image, "png")) set_blob(fields, png_chunks_field, png_chunks_to_keep(file));
    ImageMetadata metadata{.profile = blob_of(image, VIPS_META_ICC_NAME),
                           .xmp = blob_of(image, VIPS_META_XMP_NAME),
                           .iptc = blob_of(image, VIPS_META_IPTC_NAME),
                           .has_camera_exif = has_camera_exif(image),
                           .orientation = vips_image_get_orientation(image.get_image()),
                           .parts = parts_of(image, file),
                           .for_vips = fields};
    // One is what libvips says where it knows nothing.
    if (image.xres() > 0 && image.yres() > 0 && (image.xres() != 1 || image.yres() != 1))
        metadata.resolution = {image.xres(), image.yres()};
    return metadata;
}

}  // namespace

ImageFacts facts_of_header(const VImage& header, InputFile& file) {
    if (const std::uint64_t frames = frames_of(header, file); frames > 1) {
        fail_to("use", file.name(),
                fmt::format("it has {} pages or frames, and all but the first would be lost; split it, or "
                            "convert it to a TIFF",
                            frames));
    }
    const auto* const depth =
        std::ranges::find(vips_depths, header.format(), &std::pair<VipsBandFormat, DType>::first);
    if (depth == vips_depths.end())
        fail_to("use", file.name(), "it has complex samples; split them into two bands");
    ImageFacts facts{.shape = shape_of(header),
                     .depth = depth->second,
                     .colours = colours_of(header),
                     .is_radiance = is_loaded_by(header, "rad"),
                     .rows_held = is_decoded_by_rows(header) ? 1 : shape_of(header).height,
                     .metadata = metadata_of(header, file)};
    if (header.coding() == VIPS_CODING_LABQ) {
        facts.shape.channels = 3;
        facts.depth = dtype_of<std::int16_t>;
        facts.colours = Colours::lab8;
    }
    const bool is_stack_of_planes =
        facts.depth.size > 1 && header.interpretation() == VIPS_INTERPRETATION_MULTIBAND;
    if (facts.shape.channels <= 4 && facts.shape.channels > facts.colour_bands() && !is_stack_of_planes)
        facts.alpha_band = facts.shape.channels - 1;
    if (has_field(header, white_field)) facts.netpbm_white = header.get_int(white_field);
    if (is_loaded_by(header, "fits")) facts.nodata = fits_nodata(header);
    if (facts.nodata) facts.metadata.parts.push_back({"nodata value", ImageFormat::tiff});
    return facts;
}

VImage header_of(const ImageFacts& facts, ImageFormat format) {
    const ImageMetadata& metadata = facts.metadata;
    const bool is_packed = facts.colours == Colours::lab8;
    const DType depth = is_packed ? dtype_of<std::uint8_t> : facts.depth;
    const Resolution resolution = metadata.resolution.value_or(Resolution{72 / 25.4, 72 / 25.4});
    VImage header(vips_image_new());
    vips_image_init_fields(
        header.get_image(), static_cast<int>(facts.shape.width), static_cast<int>(facts.shape.height),
        is_packed ? 4 : static_cast<int>(facts.shape.channels),
        std::ranges::find(vips_depths, depth, &std::pair<VipsBandFormat, DType>::second)->first,
        is_packed ? VIPS_CODING_LABQ : VIPS_CODING_NONE, interpretation_of(facts), resolution.x,
        resolution.y);
    if (const auto* fields = std::any_cast<VImage>(&metadata.for_vips)) {
        vips_image_map(fields->get_image(), copy_field, header.get_image());
    } else {
        set_blob(header, VIPS_META_ICC_NAME, metadata.profile);
        set_blob(header, VIPS_META_XMP_NAME, metadata.xmp);
        set_blob(header, VIPS_META_IPTC_NAME, metadata.iptc);
        if (metadata.orientation != 1) header.set(VIPS_META_ORIENTATION, metadata.orientation);
    }
    // Savers would go back to the input's palette or bit depth, and keep its unfiltered preview.
    for (const char* field : {"palette", "palette-bit-depth", "bits-per-sample", "jpeg-thumbnail-data"})
        vips_image_remove(header.get_image(), field);
    if (format == ImageFormat::png) put_orientation_in_exif(header);
    return header;
}

void widen_lab8(std::byte* pixels, std::size_t count) {
    for (std::size_t i = count; i-- > 0;) {
        const std::byte* packed = pixels + 4 * i;
        const std::array<std::int16_t, 3> wide{std::to_integer<std::uint8_t>(packed[0]),
                                               std::to_integer<std::int8_t>(packed[1]),
                                               std::to_integer<std::int8_t>(packed[2])};
        std::memcpy(pixels + sizeof wide * i, wide.data(), sizeof wide);
    }
}

void pack_lab8(std::vector<std::byte>& pixels) {
    std::array<std::int16_t, 3> wide{};
    const std::size_t count = pixels.size() / sizeof wide;
    for (std::size_t i = 0; i < count; ++i) {
        std::memcpy(wide.data(), &pixels[sizeof wide * i], sizeof wide);
        for (std::size_t band = 0; band < 4; ++band)
            pixels[4 * i + band] = static_cast<std::byte>(band < wide.size() ? wide[band] : 0);
    }
    pixels.resize(4 * count);
}

}  // namespace clarion::io
