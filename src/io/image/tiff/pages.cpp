#include <fmt/core.h>

#include <algorithm>

#include "io/image/damage.hpp"
#include "io/image/tiff/codec.hpp"
#include "io/image/tiff/tags.hpp"

namespace clarion::io::tiff {

namespace {

/// The tags of the current directory that say how its samples are stored.
class Directory {
public:
    Directory(const Handle& file, const ImageSource& source) : file_(file), source_(source) {}

    [[nodiscard]] TiffPage page() const {
        check_readable();
        TiffPage page{.facts = {.shape = {file_.number<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                                          file_.number<std::uint32_t>(TIFFTAG_IMAGELENGTH), bands_},
                                .depth = depth(),
                                .white_is_zero = photometric_ == PHOTOMETRIC_MINISWHITE,
                                .metadata = read_metadata(file_)},
                      .directory = TIFFCurrentDirOffset(file_.get()),
                      // GeoTIFF's scale, tie points, transformation and keys; GDAL's two; an RPC model.
                      .is_raster = has_any_tag(file_, {33550, 33922, 34264, 34735, 42112, 42113, 50844})};
        ImageFacts& facts = page.facts;
        find_alpha(facts);
        facts.colours = colours(facts.alpha_band);
        if (photometric_ == PHOTOMETRIC_SEPARATED && facts.colours != Colours::cmyk)
            facts.metadata.parts.push_back({"set of inks"});
        const bool shows_amounts = tags_of(facts)->tables.contains(TIFFTAG_COLORMAP);
        page.has_palette = photometric_ == PHOTOMETRIC_PALETTE && !shows_amounts;
        page.is_plain = libvips_reads_it() && !facts.is_premultiplied && !shows_amounts;
        facts.rows_held = file_.number<std::uint32_t>(is_tiled_ ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
        // Only strips of plain interleaved samples can be decoded a row at a time.
        if (!is_tiled_ && !has_planes_ && photometric_ != PHOTOMETRIC_YCBCR) facts.rows_held = 1;
        return page;
    }

    /// Whether the samples lie in the file as they would in memory.
    [[nodiscard]] bool is_bare() const {
        return compression_ == COMPRESSION_NONE && !is_tiled_ && !has_planes_ && bits_ == 8 * depth().size;
    }

private:
    [[noreturn]] void refuse(std::string_view cause) const { fail_to("use", source_.name, cause); }

    void check_readable() const {
        if (TIFFIsCODECConfigured(compression_) == 0) {
            const TIFFCodec* codec = TIFFFindCODEC(compression_);
            refuse(fmt::format("this libtiff cannot decode its compression ({}); save it with LZW or Deflate",
                               codec != nullptr ? codec->name : fmt::format("number {}", compression_)));
        }
        if (photometric_ == PHOTOMETRIC_CFA || has_any_tag(file_, {TIFFTAG_DNGVERSION}))
            refuse("it is a camera's raw file; develop it first");
        if (photometric_ > PHOTOMETRIC_CIELAB && photometric_ != PHOTOMETRIC_LOGLUV)
            refuse(fmt::format("its colour space (number {}) is a rare one; save it as grey or RGB",
                               photometric_));
        if (file_.number<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1 || has_metamorph_planes() ||
            is_truncated_by_tifffile())
            refuse("it keeps several planes in one directory; save it with a page for each");
    }

    /// MetaMorph's second tag has an entry for each plane.
    [[nodiscard]] bool has_metamorph_planes() const {
        constexpr std::uint32_t tag = 33629;
        std::uint32_t planes = 0;
        const void* entries = nullptr;
        return has_any_tag(file_, {tag}) && TIFFGetField(file_.get(), tag, &planes, &entries) != 0 &&
               planes > 1;
    }

    [[nodiscard]] bool is_truncated_by_tifffile() const {
        const char* description = "";
        TIFFGetField(file_.get(), TIFFTAG_IMAGEDESCRIPTION, &description);
        return holds_any(description, {R"("truncated": true)"});
    }

    /// The least that holds the samples.
    [[nodiscard]] DType depth() const {
        if (format_ == SAMPLEFORMAT_COMPLEXINT || format_ == SAMPLEFORMAT_COMPLEXIEEEFP)
            refuse("it has complex samples; split them into two bands");
        if (format_ == SAMPLEFORMAT_IEEEFP && bits_ <= 64)
            return bits_ > 32 ? dtype_of<double> : dtype_of<float>;
        if (bits_ > 32)
            refuse(fmt::format("it has {}-bit {}; convert it to 32-bit integers or 64-bit floats", bits_,
                               format_ == SAMPLEFORMAT_IEEEFP ? "floats" : "integers"));
        const std::size_t size = bits_ <= 8 ? 1 : bits_ <= 16 ? 2 : 4;
        if (format_ == SAMPLEFORMAT_INT && bits_ != 8 * size)
            refuse(fmt::format("it has signed {}-bit samples; convert it to 16 or 32 bits", bits_));
        return DType::integer(size, format_ == SAMPLEFORMAT_INT);
    }

    /// libvips marks all extra bands as alpha, so several such marks mean none.
    void find_alpha(ImageFacts& facts) const {
        std::uint16_t count = 0;
        const std::uint16_t* first = nullptr;
        TIFFGetField(file_.get(), TIFFTAG_EXTRASAMPLES, &count, &first);
        const std::span kinds(first, count);
        const auto is_alpha = [](std::uint16_t kind) { return kind != EXTRASAMPLE_UNSPECIFIED; };
        if (std::ranges::count_if(kinds, is_alpha) != 1 || count >= bands_) return;
        const auto alpha = std::ranges::find_if(kinds, is_alpha);
        facts.alpha_band = bands_ - (kinds.end() - alpha);
        facts.is_premultiplied = *alpha == EXTRASAMPLE_ASSOCALPHA;
    }

    [[nodiscard]] Colours colours(std::optional<std::size_t> alpha_band) const {
        const std::size_t before_alpha = alpha_band.value_or(bands_);
        if (before_alpha < 3) return Colours::grey;
        switch (photometric_) {
            case PHOTOMETRIC_RGB:
            case PHOTOMETRIC_YCBCR: return Colours::rgb;
            case PHOTOMETRIC_SEPARATED: return before_alpha >= 4 ? Colours::cmyk : Colours::grey;
            case PHOTOMETRIC_CIELAB: return Colours::lab;
            case PHOTOMETRIC_LOGLUV: return Colours::xyz;
            // GDAL and others store colours of more than 8 bits so.
            case PHOTOMETRIC_MINISBLACK: return bands_ <= 4 ? Colours::rgb : Colours::grey;
            default: return Colours::grey;
        }
    }

    /// It mixes up the rows of separate planes other than RGB and inks, and refuses any in tiles. It inverts
    /// white-is-zero samples, and has no doubles or odd depths.
    [[nodiscard]] bool libvips_reads_it() const {
        const bool is_rgb_or_ink = photometric_ == PHOTOMETRIC_RGB || photometric_ == PHOTOMETRIC_SEPARATED;
        if (has_planes_ && (is_tiled_ || !is_rgb_or_ink)) return false;
        if (photometric_ == PHOTOMETRIC_LOGLUV) return true;
        if (bits_ < 8) return bands_ == 1 && (bits_ == 1 || bits_ == 2 || bits_ == 4);
        if (photometric_ == PHOTOMETRIC_MINISWHITE) return false;
        if (format_ == SAMPLEFORMAT_IEEEFP) return bits_ == 32;
        return bits_ == 8 || bits_ == 16 || bits_ == 32;
    }

    const Handle& file_;
    const ImageSource& source_;
    std::size_t bands_ = file_.number<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    std::size_t bits_ = file_.number<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    std::uint16_t format_ = file_.number<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    std::uint16_t photometric_ = file_.number<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
    std::uint16_t compression_ = file_.number<std::uint16_t>(TIFFTAG_COMPRESSION);
    bool is_tiled_ = TIFFIsTiled(file_.get()) != 0;
    bool has_planes_ = bands_ > 1 &&
                       file_.number<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
};

/// False after the last.
bool next_directory(Handle& file, const ImageSource& source) {
    if (TIFFLastDirectory(file.get()) != 0) return false;
    file.take_error();
    if (TIFFReadDirectory(file.get()) != 0) return true;
    const std::string error = file.take_error();
    fail_to_decode(source.name, "libtiff", error.empty() ? "its directories run in a circle" : error);
}

}  // namespace

std::vector<TiffPage> read_pages(const ImageSource& source) {
    // Unmapped, and with its strips as they are.
    Handle file(source.path, "rmc");
    if (file.get() == nullptr) fail_to_decode(source.name, "libtiff", file.take_error());
    const Directory first(file, source);
    std::vector<TiffPage> pages{first.page()};
    const bool starts_reduced =
        (file.number<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0;
    std::uint16_t children = 0;
    if (const void* offsets = nullptr;
        starts_reduced && TIFFGetField(file.get(), TIFFTAG_SUBIFD, &children, &offsets) != 0)
        fail_to("use", source.name,
                "it starts with a preview, as a camera's raw file does; develop it first");
    const std::uint64_t first_samples = TIFFGetStrileOffset(file.get(), 0);

    bool has_mask = false;
    while (next_directory(file, source)) {
        const auto kind = file.number<std::uint32_t>(TIFFTAG_SUBFILETYPE);
        has_mask |= (kind & FILETYPE_MASK) != 0;
        if ((kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0)
            pages.push_back(Directory(file, source).page());
    }
    if (has_mask && pages.size() > 1)
        fail_to("use", source.name,
                "it has several pages, and a mask that does not say whose it is; split it");
    pages.front().is_raster |= has_mask;

    if (!first.is_bare() || imagej_image_count(pages.front().facts) <= pages.size()) return pages;
    pages.front().slice = first_samples;
    return imagej_slices(pages.front(), source);
}

}  // namespace clarion::io::tiff
