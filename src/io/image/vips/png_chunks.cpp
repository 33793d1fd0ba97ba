#include "io/image/vips/png_chunks.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "base/file_error.hpp"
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

/// Passes a PNG on to a file as it comes, but holds back what precedes the pixels in order to edit it.
class ChunkInserter {
public:
    ChunkInserter(std::string_view chunks, const std::filesystem::path& path)
        : chunks_(chunks), file_(path, std::ios::binary) {}

    static gint64 write(VipsTargetCustom* /*target*/, const char* bytes, gint64 count, ChunkInserter* self) {
        if (self->is_past_header_) {
            self->file_.write(bytes, count);
        } else {
            self->header_.append(bytes, count);
            self->edit_header();
        }
        if (!self->file_ && self->failure_ == 0) self->failure_ = errno;
        return self->file_ ? count : -1;
    }

    /// The errno of the first failure; 0 if there was none.
    int close() {
        file_.close();
        return failure_ != 0 || file_ ? failure_ : errno;
    }

private:
    void edit_header() {
        while (header_.size() >= next_ + 8 && !is_past_header_) {
            const std::string type = header_.substr(next_ + 4, 4);
            std::size_t size = 0;
            for (const char byte : header_.substr(next_, 4))
                size = size << 8U | static_cast<unsigned char>(byte);
            size += chunk_frame_bytes;
            is_past_header_ = type == "IDAT";
            if (is_past_header_) {
                file_ << header_;
            } else if (header_.size() < next_ + size) {
                return;
            } else if (type == "pHYs") {
                header_.erase(next_, size);
            } else {
                next_ += size;
                if (type != "IHDR") continue;
                header_.insert(next_, chunks_);
                next_ += chunks_.size();
            }
        }
    }

    std::string_view chunks_;
    std::ofstream file_;
    std::string header_;
    std::size_t next_ = png_signature_bytes;
    bool is_past_header_ = false;
    int failure_ = 0;
};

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

void save_png_with(std::string_view chunks, const vips::VImage& image, vips::VOption* options,
                   const Destination& destination) {
    ChunkInserter inserter(chunks, destination.path);
    std::exception_ptr failure;
    try {
        const vips::VTarget target(VIPS_TARGET(vips_target_custom_new()));
        g_signal_connect(target.get_target(), "write", G_CALLBACK(ChunkInserter::write), &inserter);
        image.pngsave_target(target, options);
    } catch (const vips::VError&) {
        failure = std::current_exception();
    }
    if (const int cause = inserter.close())
        base::fail_to("write", destination.name, std::generic_category().message(cause));
    if (failure) std::rethrow_exception(failure);
}

}  // namespace clarion::io
