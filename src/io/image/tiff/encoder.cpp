#include <algorithm>
#include <future>

#include "io/image/damage.hpp"
#include "io/image/tiff/codec.hpp"
#include "io/image/tiff/tags.hpp"

namespace clarion::io::tiff {

namespace {

constexpr std::size_t strip_bytes = std::size_t{256} << 10U;

/// Classic TIFF ends at 4 GiB, and LZW can make noise larger.
constexpr std::size_t most_classic_bytes = std::size_t{2} << 30U;

std::string mode_for(std::span<const ImageFacts> pages) {
    std::size_t bytes = 0;
    for (const ImageFacts& page : pages) bytes += page.row_bytes() * page.shape.height;
    const Tags* tags = tags_of(pages.front());
    const bool is_big_endian = tags != nullptr && tags->is_from_imagej() && tags->is_big_endian;
    return fmt::format("w{}{}", is_big_endian ? 'b' : 'l', bytes > most_classic_bytes ? "8" : "");
}

int photometric_of(const ImageFacts& page) {
    const Tags* tags = tags_of(page);
    if (tags != nullptr && tags->tables.contains(TIFFTAG_COLORMAP)) return PHOTOMETRIC_PALETTE;
    if (page.white_is_zero) return PHOTOMETRIC_MINISWHITE;
    if (page.colours == Colours::grey || (tags != nullptr && tags->bands_are_grey))
        return PHOTOMETRIC_MINISBLACK;
    return page.colours == Colours::cmyk ? PHOTOMETRIC_SEPARATED : PHOTOMETRIC_RGB;
}

std::vector<std::uint16_t> extra_samples_of(const ImageFacts& page) {
    const std::size_t colour_bands = photometric_of(page) == PHOTOMETRIC_MINISBLACK ? 1 : page.colour_bands();
    const std::uint16_t alpha = page.is_premultiplied ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
    std::vector<std::uint16_t> kinds;
    for (std::size_t band = colour_bands; band < page.shape.channels; ++band)
        kinds.push_back(band == page.alpha_band ? alpha : std::uint16_t{EXTRASAMPLE_UNSPECIFIED});
    return kinds;
}

int sample_format_of(DType depth) {
    return depth.is_floating()         ? SAMPLEFORMAT_IEEEFP
           : depth.is_signed_integer() ? SAMPLEFORMAT_INT
                                       : SAMPLEFORMAT_UINT;
}

class TiffEncoder final : public Encoder {
public:
    TiffEncoder(std::span<const ImageFacts> pages, Destination destination)
        : pages_(pages), destination_(std::move(destination)) {}

    /// Compresses on another thread, while the caller reads and filters the next rows.
    void write(std::vector<std::byte> rows) override {
        if (writing_.valid()) writing_.get();
        writing_ =
            std::async(std::launch::async, [this, block = std::move(rows)]() mutable { write_now(block); });
    }

    std::vector<std::string> finish() override {
        writing_.get();
        file_.reset();
        return {};
    }

private:
    void check(bool succeeded) {
        const int cause = errno;
        if (succeeded) return;
        const bool is_the_disks = cause == ENOSPC || cause == EDQUOT || cause == EFBIG || cause == EIO;
        fail_to("write", destination_.name,
                is_the_disks ? std::generic_category().message(cause) : file_->take_error());
    }

    void write_now(std::span<std::byte> rows) {
        if (!file_) check(file_.emplace(destination_.path, mode_for(pages_).c_str()).get() != nullptr);
        const ImageFacts& page = pages_[page_];
        if (row_ == 0) describe(page);
        for (std::size_t offset = 0; offset < rows.size(); offset += page.row_bytes())
            check(TIFFWriteScanline(file_->get(), &rows[offset], row_++, 0) == 1);
        if (row_ < page.shape.height) return;
        check(TIFFWriteDirectory(file_->get()) != 0);
        row_ = 0;
        ++page_;
    }

    void describe(const ImageFacts& page) {
        TIFF* tiff = file_->get();
        const auto set = [&](std::uint32_t tag, auto value) {
            check(TIFFSetField(tiff, tag, static_cast<std::uint32_t>(value)) != 0);
        };
        set(TIFFTAG_IMAGEWIDTH, page.shape.width);
        set(TIFFTAG_IMAGELENGTH, page.shape.height);
        set(TIFFTAG_SAMPLESPERPIXEL, page.shape.channels);
        set(TIFFTAG_BITSPERSAMPLE, 8 * page.depth.size);
        set(TIFFTAG_SAMPLEFORMAT, sample_format_of(page.depth));
        set(TIFFTAG_PHOTOMETRIC, photometric_of(page));
        set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
        set(TIFFTAG_ROWSPERSTRIP,
            std::clamp<std::size_t>(strip_bytes / page.row_bytes(), 1, page.shape.height));
        set(TIFFTAG_COMPRESSION, COMPRESSION_LZW);
        // ImageJ undoes a predictor only for 8 and 16 bits.
        const Tags* first = tags_of(pages_.front());
        if (page.depth.size <= 2 || first == nullptr || !first->is_from_imagej()) {
            set(TIFFTAG_PREDICTOR, sample_format_of(page.depth) == SAMPLEFORMAT_IEEEFP
                                       ? PREDICTOR_FLOATINGPOINT
                                       : PREDICTOR_HORIZONTAL);
        }
        if (const auto extras = extra_samples_of(page); !extras.empty())
            check(TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, static_cast<int>(extras.size()), extras.data()) !=
                  0);
        write_metadata(*file_, page);
    }

    std::span<const ImageFacts> pages_;
    Destination destination_;
    std::optional<Handle> file_;
    std::size_t page_ = 0;
    std::uint32_t row_ = 0;
    std::future<void> writing_;  // Last, since its destructor waits for the thread.
};

}  // namespace

std::unique_ptr<Encoder> encoder(std::span<const ImageFacts> pages, const Destination& destination) {
    return std::make_unique<TiffEncoder>(pages, destination);
}

}  // namespace clarion::io::tiff
