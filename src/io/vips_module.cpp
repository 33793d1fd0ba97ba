#include <fmt/core.h>
#include <vips/vips8>

#include <clarion/error.hpp>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "io/image_file.hpp"
#include "io/tiff_tags.hpp"

namespace clarion::io {

namespace {

namespace fs = std::filesystem;
using vips::VImage;

constexpr int jpeg_quality = 95;

[[noreturn]] void fail(std::string_view verb, const fs::path& path, std::string_view cause) {
    throw Error(fmt::format("cannot {} '{}': {}", verb, path.string(), cause));
}

/// The first line of libvips' error log; the later ones are its consequences.
std::string take_vips_error() {
    const std::string log = vips_error_buffer();
    vips_error_clear();
    return log.empty() ? "libvips gave no reason" : log.substr(0, log.find('\n'));
}

VImage read_header(const fs::path& path) {
    if (fs::is_directory(path)) fail("read", path, "it is a folder");
    if (!fs::is_other(path) && !std::ifstream(path)) {
        fail("read", path, std::generic_category().message(errno));
    }
    // Through a source, since libvips takes a file name's trailing [...] for options; and through the C
    // call, which unlike the C++ one also tries the loaders that need a buffer.
    const vips::VSource source = vips::VSource::new_from_file(path.c_str());
    // Decoders only warn of damage, and fill in grey.
    VipsImage* image = vips_image_new_from_source(source.get_source(), "", "access", VIPS_ACCESS_SEQUENTIAL,
                                                  "fail_on", VIPS_FAIL_ON_WARNING, nullptr);
    if (image == nullptr) {
        fail("read", path, "it is damaged, or not an image that libvips reads (" + take_vips_error() + ")");
    }
    return {image};
}

ImageShape shape_of(const VImage& image) {
    return {static_cast<std::size_t>(image.width()), static_cast<std::size_t>(image.height()),
            static_cast<std::size_t>(image.bands())};
}

bool has_field(const VImage& image, const char* name) {
    return image.get_typeof(name) != 0;
}

bool is_tiff(const VImage& image) {
    return has_field(image, VIPS_META_LOADER) &&
           std::string_view(image.get_string(VIPS_META_LOADER)).starts_with("tiff");
}

/// Empty for an image that can be filtered as it is.
std::string reason_to_refuse(const VImage& image, const std::optional<TiffTags>& tiff) {
    if (image.coding() != VIPS_CODING_NONE) return "its pixels are Lab or high dynamic range, not 8-bit";
    if (image.format() != VIPS_FORMAT_UCHAR) {
        return fmt::format("its samples are {}-bit ({}), and only unsigned 8-bit ones are supported",
                           8 * vips_format_sizeof(image.format()),
                           vips_enum_nick(VIPS_TYPE_BAND_FORMAT, image.format()));
    }
    // libvips does not scale these samples, so any output would be darker. Bitmaps, which it does, give 0.
    if (const double white = has_field(image, "ppm-max-value") ? image.get_double("ppm-max-value") : 0;
        white != 0 && white != 255) {
        return fmt::format("its samples run up to {}, and only 255 is supported", white);
    }
    if (image.bands() > 4) return fmt::format("it has {} channels, and 1 to 4 are supported", image.bands());
    if (const int pages = tiff ? tiff->pages : vips_image_get_n_pages(image.get_image()); pages > 1) {
        return fmt::format("it has {} pages or frames, and all but the first would be lost; split it", pages);
    }
    if (shape_of(image).size() > max_image_bytes) {
        return fmt::format("it claims {} x {} pixels of {} channels, which is over the limit of {} GiB",
                           image.width(), image.height(), image.bands(), max_image_bytes >> 30);
    }
    return "";
}

/// What a format can hold.
struct Capacity {
    std::string_view name;
    bool grey = true;
    bool colour = true;
    bool alpha = true;
    bool cmyk = false;
    bool metadata = true;
    int longest_side = VIPS_MAX_COORD;
};

Capacity capacity_of(ImageFormat format) {
    switch (format) {
        case ImageFormat::png: return {.name = "PNG"};
        case ImageFormat::jpeg: return {.name = "JPEG", .alpha = false, .cmyk = true, .longest_side = 65'500};
        case ImageFormat::webp: return {.name = "WebP", .grey = false, .longest_side = 16'383};
        case ImageFormat::pgm: return {.name = "PGM", .colour = false, .alpha = false, .metadata = false};
        case ImageFormat::ppm: return {.name = "PPM", .grey = false, .alpha = false, .metadata = false};
        case ImageFormat::tiff: break;
    }
    return {.name = "TIFF", .cmyk = true};
}

void write_image(const VImage& image, const char* path, ImageFormat format) {
    switch (format) {
        case ImageFormat::png: return image.pngsave(path, VImage::option()->set("bitdepth", 8));
        case ImageFormat::jpeg:
            return image.jpegsave(
                path,
                VImage::option()->set("Q", jpeg_quality)->set("subsample_mode", VIPS_FOREIGN_SUBSAMPLE_OFF));
        case ImageFormat::tiff:
            // Classic TIFF ends at 4 GiB, and LZW can make noise larger.
            return image.tiffsave(path,
                                  VImage::option()
                                      ->set("compression", VIPS_FOREIGN_TIFF_COMPRESSION_LZW)
                                      ->set("bigtiff", shape_of(image).size() > (std::size_t{2} << 30)));
        case ImageFormat::webp: return image.webpsave(path, VImage::option()->set("lossless", true));
        case ImageFormat::pgm:
        case ImageFormat::ppm: return image.ppmsave(path);
    }
}

class VipsImageFile final : public ImageFile {
public:
    explicit VipsImageFile(fs::path path) : path_(std::move(path)), image_(read_header(path_)) {
        if (is_tiff(image_)) tiff_ = read_tiff_tags(path_);
        if (const std::string reason = reason_to_refuse(image_, tiff_); !reason.empty())
            fail("use", path_, reason);
    }

    [[nodiscard]] bool has_alpha() const override {
        return has_extra_band() && (!tiff_ || tiff_->last_band_is_alpha);
    }

    [[nodiscard]] bool alpha_is_assumed() const override { return has_alpha() && is_tiff(image_) && !tiff_; }

    [[nodiscard]] std::vector<std::string> unsaved_parts() const override {
        std::vector<std::string> parts;
        if (tiff_ && tiff_->is_georeferenced) parts.emplace_back("georeferencing");
        if (tiff_ && tiff_->has_mask) parts.emplace_back("mask");
        return parts;
    }

    void check_fits(ImageFormat format) const override {
        if (has_data_band() && format != ImageFormat::tiff) {
            throw Error(
                fmt::format("band {} of '{}' is not alpha, and only TIFF can hold it; write a .tif file",
                            image_.bands(), path_.string()));
        }
        const Capacity capacity = capacity_of(format);
        const auto require = [&](bool fits, std::string_view what) {
            if (fits) return;
            throw Error(fmt::format("{} cannot hold the {} of '{}'; write a {} file", capacity.name, what,
                                    path_.string(), is_cmyk() ? ".tif or .jpg" : ".png or .tif"));
        };
        require(capacity.cmyk || !is_cmyk(), "CMYK colours");
        require(capacity.alpha || !has_alpha(), "alpha channel");
        require(capacity.colour || image_.bands() < 3, "colours");
        require(capacity.grey || image_.bands() >= 3, "single grey channel");
        require(capacity.metadata || !has_field(image_, VIPS_META_ICC_NAME), "colour profile");
        require(capacity.metadata || vips_image_get_orientation(image_.get_image()) == 1, "orientation");
        require(std::max(image_.width(), image_.height()) <= capacity.longest_side,
                fmt::format("{} x {} pixels", image_.width(), image_.height()));
    }

    [[nodiscard]] ImageView<std::uint8_t> pixels() override {
        if (!decoded_) decode();
        const ImageShape shape = shape_of(image_);
        return {{VIPS_IMAGE_ADDR(image_.get_image(), 0, 0), shape.size()}, shape};
    }

    void save(const fs::path& path, ImageFormat format, const fs::path& name) override {
        if (!decoded_) decode();
        try {
            VImage image = image_.copy(VImage::option()->set("interpretation", colour_space()));
            // Savers would go back to the input's palette or bit depth, and keep its unfiltered preview.
            for (const char* field :
                 {"palette", "palette-bit-depth", "bits-per-sample", "jpeg-thumbnail-data"}) {
                image.remove(field);
            }
            write_image(image, path.c_str(), format);
        } catch (const vips::VError&) {
            const std::string cause = take_vips_error();
            const std::string staged = path.string() + ": ";
            fail("write", name, cause.starts_with(staged) ? cause.substr(staged.size()) : cause);
        }
        if (has_data_band() && !unmark_tiff_alpha(path))
            fail("write", name, "its last band could not be marked as data");
    }

private:
    [[nodiscard]] bool is_cmyk() const { return image_.interpretation() == VIPS_INTERPRETATION_CMYK; }

    [[nodiscard]] bool has_extra_band() const { return image_.bands() % 2 == 0 && !is_cmyk(); }

    /// Such as near infrared, where other files have alpha.
    [[nodiscard]] bool has_data_band() const { return has_extra_band() && !has_alpha(); }

    /// One that every saver takes without converting the pixels.
    [[nodiscard]] VipsInterpretation colour_space() const {
        if (is_cmyk()) return VIPS_INTERPRETATION_CMYK;
        return image_.bands() < 3 ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB;
    }

    void decode() {
        const VImage decoded = VImage::new_memory();
        vips_error_clear();
        // fail_on misses a JPEG warning in the last rows, where data lost anywhere shows; the log has it.
        if (vips_image_write(image_.get_image(), decoded.get_image()) != 0 ||
            std::string_view(vips_error_buffer()).starts_with("VipsJpeg")) {
            fail("read", path_, "it is damaged or cut short (" + take_vips_error() + ")");
        }
        image_ = decoded;
        decoded_ = true;
    }

    fs::path path_;
    VImage image_;
    std::optional<TiffTags> tiff_;
    bool decoded_ = false;
};

class VipsCodecs final : public ImageCodecs {
public:
    VipsCodecs() {
        // A warning that matters comes back as an error, through fail_on.
        g_log_set_handler(
            "VIPS", G_LOG_LEVEL_WARNING, [](const gchar*, GLogLevelFlags, const gchar*, gpointer) {},
            nullptr);
        if (VIPS_INIT("clarion") != 0) throw Error("cannot start libvips: " + take_vips_error());
        // The operation cache would keep whole images, and would not notice that pixels() were changed.
        vips_cache_set_max(0);
    }

    [[nodiscard]] std::unique_ptr<ImageFile> open(const fs::path& path) const override {
        return std::make_unique<VipsImageFile>(path);
    }
};

}  // namespace

extern "C" const void* clarion_module() {
    static const VipsCodecs codecs;
    return static_cast<const ImageCodecs*>(&codecs);
}

}  // namespace clarion::io
