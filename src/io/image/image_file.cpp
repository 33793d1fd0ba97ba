#include "io/image/image_file.hpp"

#include <algorithm>

#include "base/file_error.hpp"
#include "io/image/conversions.hpp"
#include "io/image/image_format.hpp"
#include "io/image/refusals.hpp"
#include "io/image/sidecars.hpp"

namespace clarion::io {

namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_as_no_image(const fs::path& name, std::string_view start) {
    base::fail_to("read", name,
                  start.empty() ? "it is empty" : "it is not an image in a format that Clarion reads");
}

/// libvips' pixels, and what the tags say of them.
ImageFacts with_tags(ImageFacts picture, const ImageFacts& tagged) {
    // A palette has grown to three bands.
    const std::size_t growth = picture.shape.channels - tagged.shape.channels;
    picture.alpha_band = tagged.alpha_band ? std::optional(*tagged.alpha_band + growth) : std::nullopt;
    if (growth == 0 && (picture.colours == Colours::rgb || picture.colours == Colours::grey))
        picture.colours = tagged.colours;
    picture.rows_held = tagged.rows_held;
    std::any for_vips = std::move(picture.metadata.for_vips);
    picture.metadata = tagged.metadata;
    picture.metadata.for_vips = std::move(for_vips);
    return picture;
}

}  // namespace

ImageFile::ImageFile(const fs::path& name) : source_{{}, name} {
    std::error_code unreadable;
    if (fs::is_directory(name, unreadable)) base::fail_to("read", name, "it is a folder");
    if (fs::is_other(name, unreadable)) {
        spool_.emplace(name, [&](std::string_view start) {
            if (!starts_as_tiff(start) && !starts_as_exr(start) && !load<PictureCodecs>().recognises(start))
                fail_as_no_image(name, start);
        });
    }
    const std::string start = start_of_file(spool_ ? spool_->path() : name);
    source_.path = spool_ ? spool_->path() : fs::absolute(name);
    // A link's sidecars may lie beside what it points to.
    if (!spool_ && fs::is_symlink(name) && !has_sidecars(source_.path)) {
        if (const fs::path target = fs::canonical(name, unreadable); !unreadable) source_.path = target;
    }
    has_sidecars_ = has_sidecars(source_.path);

    if (starts_as_exr(start)) {
        open_exr();
    } else if (starts_as_tiff(start)) {
        open_tiff();
    } else {
        open_other(start);
    }
    check_sidecars_were_read();
    for (const ImageFacts& page : pages_) check_size(page, source_);
}

void ImageFile::open_exr() {
    for (auto& part : load<ExrCodecs>().open(source_))
        pages_.push_back(exr_parts_.emplace_back(std::move(part))->facts());
    if (has_sidecars_) add_raster_facts();
}

void ImageFile::open_tiff() {
    std::vector<TiffPage> pages = load<TiffCodecs>().pages(source_);
    if (const TiffPage& only = pages.front();
        pages.size() == 1 && only.is_plain && !only.is_raster && !has_sidecars_) {
        decoder_ = load<PictureCodecs>().open(source_);
        if (!decoder_) base::fail_to("read", source_.name, "this libvips was built without TIFF");
        pages_.push_back(with_tags(decoder_->facts(), only.facts));
        return;
    }
    tiff_pages_ = std::move(pages);
    tiff_pages_.front().is_raster |= has_sidecars_;
    for (std::size_t page = 0; page < tiff_pages_.size(); ++page) {
        turn_to(page);
        pages_.push_back(decoder_->facts());
        if (page == 0 && has_sidecars_ && !raster_) add_raster_facts();
    }
}

void ImageFile::open_other(std::string_view start) {
    const auto& pictures = load<PictureCodecs>();
    // Before libvips' rarer loaders, since ImageMagick would take some rasters for pictures.
    if (!start.empty() && !pictures.recognises(start) && is_built(RasterCodecs::module))
        decoder_ = raster_ = load<RasterCodecs>().open(source_);
    if (!decoder_ && !start.empty()) decoder_ = pictures.open(source_);
    if (!decoder_) fail_as_no_image(source_.name, start);
    pages_.push_back(decoder_->facts());
    if (raster_) return;
    // JPEG 2000 may hold georeferencing itself.
    if (has_sidecars_ || (starts_as_jp2(start) && is_built(RasterCodecs::module))) {
        add_raster_facts();
    } else if (starts_as_jp2(start)) {
        pages_.front().metadata.parts.push_back({"georeferencing (if any: reading it needs GDAL)"});
    }
}

void ImageFile::add_raster_facts() {
    ImageFacts& page = pages_.front();
    if (tiff_pages_.empty() && exr_parts_.empty()) raster_ = load<RasterCodecs>().open_picture(source_, page);
    if (raster_) {
        page = raster_->facts();
        if (page.has_odd_depth) decoder_ = raster_;
    } else if (has_sidecars_) {
        page.metadata.parts.push_back({"sidecar files"});
    }
}

/// GDAL passes over those that it cannot use.
void ImageFile::check_sidecars_were_read() {
    ImageFacts& page = pages_.front();
    if (has_mask_file(source_.path) && page.mask != Mask::stored)
        base::fail_to("use", name(), "GDAL cannot apply its .msk file; fix or remove that");
    if (has_world_file(source_.path) &&
        std::ranges::count(page.metadata.parts, "georeferencing", &ImagePart::name) == 0)
        page.metadata.parts.push_back({"world file"});
}

void ImageFile::turn_to(std::size_t page) {
    if (current_page_ == page) return;
    if (!exr_parts_.empty()) {
        decoder_ = exr_parts_[page];
    } else if (!tiff_pages_.empty() && tiff_pages_[page].slice) {
        decoder_ = load<TiffCodecs>().open_slice(source_, tiff_pages_[page]);
    } else if (!tiff_pages_.empty()) {
        decoder_ = raster_ = load<RasterCodecs>().open_tiff(source_, tiff_pages_[page], page == 0);
    }
    current_page_ = page;
}

void ImageFile::set_nodata(std::optional<double> value) {
    for (ImageFacts& page : pages_) {
        page.nodata = value;
        if (page.mask == Mask::from_nodata) page.mask = Mask::none;
        std::erase_if(page.metadata.parts, [&](const ImagePart& part) {
            return part.name.starts_with("nodata") && !(value && part.kept_in);
        });
    }
}

void ImageFile::read(std::size_t page, std::size_t top, RawRows<std::byte> rows) {
    turn_to(page);
    decoder_->read(top, rows);
    for (std::size_t y = 0; y < rows.count; ++y)
        move_alpha_last(rows.row(y), pages_[page], pages_[page].depth.size);
}

void ImageFile::read_mask(std::size_t page, std::size_t top, RawRows<std::byte> rows) {
    turn_to(page);
    raster_->read_mask(top, rows);
    for (std::size_t y = 0; y < rows.count; ++y) move_alpha_last(rows.row(y), pages_[page], 1);
}

std::vector<std::string> ImageFile::annotate(const Destination& tiff) {
    std::vector<std::string> lost;
    for (std::size_t page = 0; page < pages_.size(); ++page) {
        if (!tiff_pages_.empty() && !tiff_pages_[page].is_raster) continue;
        turn_to(page);
        if (!raster_) continue;
        const Mask mask = pages_[page].mask;
        const bool needs_mask = mask == Mask::stored || (mask == Mask::from_nodata && !pages_[page].nodata);
        for (std::string& part : raster_->annotate(tiff, page, needs_mask)) {
            if (std::ranges::count(lost, part) == 0) lost.push_back(std::move(part));
        }
    }
    return lost;
}

}  // namespace clarion::io
