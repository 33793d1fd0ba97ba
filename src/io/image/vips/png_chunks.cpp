#include "io/image/vips/png_chunks.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "base/file_error.hpp"
#include "io/image/vips/faults.hpp"
#include "io/image/vips/fields.hpp"

namespace clarion::io {

namespace {

// A chunk is its data's length, its type, the data and a checksum.
constexpr std::size_t chunk_frame_bytes = 12;
constexpr std::size_t png_signature_bytes = 8;

/// Where each type of chunk first stands before the pixels.
std::map<std::string, std::uint64_t> chunk_places(InputFile& file) {
    std::map<std::string, std::uint64_t> places;
    for (std::uint64_t chunk = png_signature_bytes;; chunk += chunk_frame_bytes + file.number_at(chunk, 4)) {
        const std::string type = file.text_at(chunk + 4, 4);
        if (type == "IDAT" || type.size() < 4) return places;
        places.emplace(type, chunk);
    }
}

/// Takes what libvips saves, and stops it at the first of the pixels.
struct ChunkCollector {
    std::string bytes;
    std::size_t next = png_signature_bytes;
    bool is_complete = false;
    bool drops_pixel_size = false;

    static gint64 write(VipsTargetCustom* /*target*/, const char* more, gint64 count, ChunkCollector* self) {
        if (!self->is_complete) self->add({more, static_cast<std::size_t>(count)});
        return self->is_complete ? -1 : count;
    }

    void add(std::string_view more) {
        bytes += more;
        while (bytes.size() >= next + 8) {
            const std::string type = bytes.substr(next + 4, 4);
            std::size_t size = 0;
            for (const char byte : bytes.substr(next, 4))
                size = size << 8U | static_cast<unsigned char>(byte);
            size += chunk_frame_bytes;
            if (type == "IDAT") {
                is_complete = true;
                bytes.resize(next);
            } else if (bytes.size() < next + size) {
                return;
            } else if (type == "pHYs" && drops_pixel_size) {
                bytes.erase(next, size);
            } else {
                next += size;
            }
        }
    }
};

int generate_black(VipsRegion* region, void* /*sequence*/, void* /*a*/, void* /*b*/, gboolean* /*stop*/) {
    vips_region_black(region);
    return 0;
}

}  // namespace

std::uint64_t png_frame_count(InputFile& file) {
    const auto places = chunk_places(file);
    if (!places.contains("acTL")) return 1;
    // Unless a frame's control chunk precedes it, the still picture is one more.
    return file.number_at(places.at("acTL") + 8, 4) + (places.contains("fcTL") ? 0 : 1);
}

std::string png_chunks_to_keep(InputFile& file) {
    constexpr std::array<std::string_view, 10> types{"gAMA", "cHRM", "sRGB", "cICP", "mDCV",
                                                     "cLLI", "pHYs", "sCAL", "oFFs", "pCAL"};
    std::string chunks;
    for (const auto& [type, place] : chunk_places(file)) {
        const std::uint64_t size = chunk_frame_bytes + file.number_at(place, 4);
        if (std::ranges::count(types, type) != 0 && place + size <= file.size())
            chunks += file.text_at(place, size);
    }
    return chunks;
}

std::vector<ImagePart> png_parts(InputFile& file) {
    const auto places = chunk_places(file);
    const auto number_in = [&](const char* type, std::size_t offset, std::size_t size = 4) {
        return static_cast<std::int64_t>(file.number_at(places.at(type) + 8 + offset, size));
    };
    const auto differs = [&](const char* type, std::initializer_list<std::int64_t> usual) {
        std::size_t index = 0;
        return places.contains(type) && std::ranges::any_of(usual, [&](std::int64_t value) {
                   return std::abs(number_in(type, 4 * index++) - value) > 100;
               });
    };
    std::vector<ImagePart> parts;
    const auto note = [&](bool is_there, const char* part) {
        if (is_there) parts.push_back({part, ImageFormat::png});
    };
    // A profile overrules these two, and a file with none is taken for sRGB, whose values these are.
    const bool has_profile = places.contains("iCCP") || places.contains("sRGB");
    note(!has_profile && differs("gAMA", {45'455}), "gamma");
    note(places.contains("cICP") || (!has_profile && differs("cHRM", {31'270, 32'900, 64'000, 33'000, 30'000,
                                                                      60'000, 15'000, 6'000})),
         "colour space");
    note(places.contains("sCAL") || (places.contains("pHYs") && number_in("pHYs", 8, 1) == 0 &&
                                     number_in("pHYs", 0) != number_in("pHYs", 4)),
         "pixel size");
    note(places.contains("oFFs"), "position");
    note(places.contains("pCAL"), "scale and offset");
    return parts;
}

void put_orientation_in_exif(const vips::VImage& header) {
    const auto orientation = static_cast<char>(vips_image_get_orientation(header.get_image()));
    if (orientation == 1 || has_field(header, VIPS_META_EXIF_NAME)) return;
    // A little-endian TIFF header, and a directory whose one entry is tag 0x112, a single short.
    const std::array<char, 32> exif{'E', 'x', 'i', 'f',  0,    0, 'I', 'I', 42, 0, 8, 0,          0,
                                    0,   1,   0,   0x12, 0x01, 3, 0,   1,   0,  0, 0, orientation};
    set_blob(header, VIPS_META_EXIF_NAME, {exif.data(), exif.size()});
}

std::string png_before_pixels(const vips::VImage& header, const std::filesystem::path& name) {
    const int bits = 8 * static_cast<int>(sample_bytes(header));
    ChunkCollector saved{.drops_pixel_size = is_loaded_by(header, "png")};
    try {
        if (vips_image_pipelinev(header.get_image(), VIPS_DEMAND_STYLE_THINSTRIP, nullptr) != 0 ||
            vips_image_generate(header.get_image(), nullptr, generate_black, nullptr, nullptr, nullptr) != 0)
            throw vips::VError();
        const vips::VTarget target(VIPS_TARGET(vips_target_custom_new()));
        g_signal_connect(target.get_target(), "write", G_CALLBACK(ChunkCollector::write), &saved);
        header.pngsave_target(target, vips::VImage::option()->set("bitdepth", bits)->set("compression", 0));
    } catch (const vips::VError&) {
        if (!saved.is_complete) base::fail_to("write", name, take_vips_error());
    }
    vips_error_clear();

    // IHDR comes first: the width, the height, and then these.
    constexpr std::size_t form_at = png_signature_bytes + 16;
    constexpr std::array<char, 4> colour_types{0, 4, 2, 6};
    const std::string form{static_cast<char>(bits), colour_types.at(header.bands() - 1), 0, 0, 0};
    if (!saved.is_complete || saved.bytes.compare(form_at, form.size(), form) != 0)
        base::fail_to("write", name, "libvips would convert its pixels");
    return saved.bytes.insert(form_at + form.size() + 4,
                              saved.drops_pixel_size ? blob_of(header, png_chunks_field) : "");
}

}  // namespace clarion::io
