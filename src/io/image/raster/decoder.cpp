#include "io/image/raster/decoder.hpp"

#include <algorithm>

#include "io/image/raster/offline.hpp"

namespace clarion::io::raster {
namespace {

/// GDAL decodes whole blocks, so its cache has to hold a row of them; by default it takes far more.
void size_cache_for(const ImageFacts& page) {
    constexpr std::size_t spare_bytes = std::size_t{32} << 20U;
    const std::size_t bytes = spare_bytes + page.rows_held * (page.row_bytes() + page.shape.width);
    GDALSetCacheMax64(static_cast<GIntBig>(bytes));
}

void read_through(const Palette& palette, GDALRasterBand& band, const ImageFacts& page, int y, std::byte* row,
                  const std::filesystem::path& name) {
    const Log log;
    const int width = band.GetXSize();
    std::vector<std::uint16_t> places(width);
    log.check_read(name, band.RasterIO(GF_Read, 0, y, width, 1, places.data(), width, 1, GDT_UInt16, 0, 0,
                                       nullptr) == CE_None);
    for (const std::uint16_t place : places) {
        // Such as a nodata value.
        const Palette::value_type colour = place < palette.size() ? palette[place] : Palette::value_type{};
        row = std::copy_n(reinterpret_cast<const std::byte*>(colour.data()), page.shape.channels, row);
    }
}

}  // namespace

void GdalDecoder::expand_palette() {
    if (facts_.shape.channels != 1)
        fail_to("use", name_, "it has further bands beside a palette; convert it to RGB");
    palette_ = palette_of(*raster_);
    // So many entries are likely to colour measurements, such as heights.
    if (facts_.depth.size > 1) facts_.metadata.parts.push_back({"16-bit numbering of colours"});
    const bool is_grey = std::ranges::all_of(
        palette_, [](const auto& colour) { return colour[0] == colour[1] && colour[1] == colour[2]; });
    facts_.shape.channels = is_grey ? 1 : 3;
    facts_.colours = is_grey ? Colours::grey : Colours::rgb;
    facts_.depth = dtype_of<std::uint8_t>;
    facts_.white_is_zero = false;
}

void GdalDecoder::describe(bool has_own_samples, bool may_have_mask, const Annotations* in_file) {
    find_missing_samples(*raster_, has_own_samples && palette_.empty(), may_have_mask, facts_);
    annotations_.emplace(*raster_);
    if (in_file != nullptr) annotations_->drop_metadata_of(*in_file);
    for (std::string& part : annotations_->parts())
        facts_.metadata.parts.push_back({std::move(part), ImageFormat::tiff});
}

void GdalDecoder::read(std::size_t top, RawRows<std::byte> rows) {
    size_cache_for(facts_);
    GDALRasterBand& first = *raster_->GetRasterBand(1);
    const auto y = static_cast<int>(top);
    const auto height = static_cast<int>(rows.count);
    if (!palette_.empty()) {
        for (int i = 0; i < height; ++i) read_through(palette_, first, facts_, y + i, rows.row(i), name_);
        return;
    }
    const Log log;
    const auto size = static_cast<GSpacing>(facts_.depth.size);
    const auto bands = static_cast<int>(facts_.shape.channels);
    const GDALDataType type = facts_.depth == dtype_of<float> ? GDT_Float32 : first.GetRasterDataType();
    log.check_read(name_, raster_->RasterIO(GF_Read, 0, y, first.GetXSize(), height, rows.first,
                                            first.GetXSize(), height, type, bands, nullptr, size * bands,
                                            static_cast<GSpacing>(rows.stride), size, nullptr) == CE_None);
}

void GdalDecoder::read_mask(std::size_t top, RawRows<std::byte> rows) {
    size_cache_for(facts_);
    const Log log;
    const auto [width, height, channels] = facts_.shape;
    const bool has_own_bands = std::cmp_equal(raster_->GetRasterCount(), channels);
    std::vector<std::uint8_t> valid(width * rows.count);
    GDALRasterBand* held = nullptr;
    for (std::size_t channel = 0; channel < channels; ++channel) {
        GDALRasterBand& band = *raster_->GetRasterBand(has_own_bands ? static_cast<int>(channel + 1) : 1);
        const bool is_whole = (band.GetMaskFlags() & (GMF_ALL_VALID | GMF_ALPHA)) != 0;
        if (!is_whole && held != band.GetMaskBand()) {
            held = band.GetMaskBand();
            const auto count = static_cast<int>(rows.count);
            log.check_read(
                name_, held->RasterIO(GF_Read, 0, static_cast<int>(top), band.GetXSize(), count, valid.data(),
                                      band.GetXSize(), count, GDT_Byte, 0, 0, nullptr) == CE_None);
        }
        for (std::size_t y = 0; y < rows.count; ++y) {
            for (std::size_t x = 0; x < width; ++x)
                rows.row(y)[x * channels + channel] = std::byte{!is_whole && valid[y * width + x] == 0};
        }
    }
}

std::vector<std::string> GdalDecoder::annotate(const Destination& tiff, std::size_t page, bool with_mask) {
    if (page > 0 && annotations_->parts().empty()) return {};
    // GDAL would put what a TIFF cannot hold into a sidecar, under the staged name.
    const WithoutAuxXml in_one_file;
    const Log quiet;
    const auto open_page = [&](unsigned access) {
        const std::string directory = page == 0 ? "" : fmt::format("GTIFF_DIR:{}:", page + 1);
        Dataset file =
            open_dataset(raw_prefix(facts_) + directory + local_name(tiff.path), tiff_drivers, access);
        if (!file) fail_to("write", tiff.name, quiet.fault());
        return file;
    };
    const bool copies_mask = with_mask && page == 0 && has_common_mask();
    if (!copies_mask && !annotations_->adds_to(Annotations(*open_page(GDAL_OF_READONLY)))) return {};

    Dataset file = open_page(GDAL_OF_UPDATE);
    // What it refuses shows when the file is read back.
    annotations_->write_to(*file);
    const Log log;
    const bool has_mask = !copies_mask || copy_mask_to(*file);
    GDALClose(file.release());
    if (!has_mask || !log.fault().empty()) fail_to("write", tiff.name, log.fault());
    return annotations_->parts_missing_from(Annotations(*open_page(GDAL_OF_READONLY)));
}

/// A TIFF has one mask for all bands.
bool GdalDecoder::has_common_mask() const {
    return raster_->GetRasterCount() == 1 ||
           (raster_->GetRasterBand(1)->GetMaskFlags() & GMF_PER_DATASET) != 0;
}

bool GdalDecoder::copy_mask_to(GDALDataset& file) const {
    return file.CreateMaskBand(GMF_PER_DATASET) == CE_None &&
           GDALRasterBandCopyWholeRaster(raster_->GetRasterBand(1)->GetMaskBand(),
                                         file.GetRasterBand(1)->GetMaskBand(), nullptr, nullptr,
                                         nullptr) == CE_None;
}

}  // namespace clarion::io::raster
