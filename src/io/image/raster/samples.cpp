#include "io/image/raster/samples.hpp"

#include <cmath>

#include "io/image/damage.hpp"

namespace clarion::io::raster {

namespace {

DType depth_of_band(GDALRasterBand& band, const std::filesystem::path& name) {
    const GDALDataType type = band.GetRasterDataType();
    const std::size_t size = GDALGetDataTypeSizeBytes(type);
    const bool is_float = GDALDataTypeIsFloating(type) != 0;
    if (GDALDataTypeIsComplex(type) != 0 || (size > 4 && !is_float)) {
        fail_to("use", name,
                fmt::format("it has {} samples; convert it to 32-bit integers or to floats",
                            GDALGetDataTypeName(type)));
    }
    if (is_float) return size > 4 ? dtype_of<double> : dtype_of<float>;
    // Before 3.7, GDAL has signed bytes only as a remark on unsigned ones.
    const char* remark = band.GetMetadataItem("PIXELTYPE", "IMAGE_STRUCTURE");
    return DType::integer(size, GDALDataTypeIsSigned(type) != 0 || remark != nullptr);
}

std::optional<double> nodata_of(GDALRasterBand& band) {
    int has_one = 0;
    const double value = band.GetNoDataValue(&has_one);
    return has_one != 0 ? std::optional(value) : std::nullopt;
}

bool is_same_nodata(std::optional<double> first, std::optional<double> second) {
    return first == second || (first && second && std::isnan(*first) && std::isnan(*second));
}

/// Whether the band's mask says more than alpha and its own nodata value do.
bool has_stored_mask(GDALRasterBand& band) {
    const int flags = band.GetMaskFlags();
    return (flags & (GMF_ALL_VALID | GMF_ALPHA)) == 0 && flags != GMF_NODATA;
}

}  // namespace

ImageFacts facts_of_grid(GDALDataset& raster, const std::filesystem::path& name) {
    if (raster.GetRasterCount() == 0) fail_to("use", name, "it has no bands");
    GDALRasterBand& first = *raster.GetRasterBand(1);
    ImageFacts facts{
        .shape = {static_cast<std::size_t>(first.GetXSize()), static_cast<std::size_t>(first.GetYSize()),
                  static_cast<std::size_t>(raster.GetRasterCount())},
        .depth = depth_of_band(first, name)};
    std::vector<GDALColorInterp> colours;
    for (GDALRasterBand* band : raster.GetBands()) {
        if (band->GetRasterDataType() != first.GetRasterDataType())
            fail_to("use", name, "its bands differ in type; convert them to one");
        colours.push_back(band->GetColorInterpretation());
    }
    const std::array rgb{GCI_RedBand, GCI_GreenBand, GCI_BlueBand};
    if (colours.size() >= 3 && std::equal(rgb.begin(), rgb.end(), colours.begin()))
        facts.colours = Colours::rgb;
    if (std::ranges::count(colours, GCI_AlphaBand) == 1 && colours.front() != GCI_AlphaBand)
        facts.alpha_band = std::ranges::find(colours, GCI_AlphaBand) - colours.begin();
    int block_width = 0;
    int block_height = 0;
    first.GetBlockSize(&block_width, &block_height);
    facts.rows_held = block_height;
    return facts;
}

void find_missing_samples(GDALDataset& raster, bool has_own_samples, bool may_have_mask, ImageFacts& page) {
    const std::optional<double> nodata = nodata_of(*raster.GetRasterBand(1));
    bool is_common = true;
    bool is_masked = false;
    bool is_mask_common = true;
    for (GDALRasterBand* band : raster.GetBands()) {
        is_common = is_common && is_same_nodata(nodata_of(*band), nodata);
        if (!may_have_mask || !has_stored_mask(*band)) continue;
        is_masked = true;
        is_mask_common = is_mask_common && (band->GetMaskFlags() & GMF_PER_DATASET) != 0;
    }
    std::vector<ImagePart>& parts = page.metadata.parts;
    if (!is_common) {
        page.mask = Mask::from_nodata;
        parts.push_back({"nodata value of each band"});
    } else if (nodata) {
        if (has_own_samples) page.nodata = nodata;
        // Programs disagree on the last digits of the largest float, and GDAL's mask allows for that.
        const bool is_extreme = page.depth == dtype_of<float> && std::abs(*nodata) > 3e38;
        if (!has_own_samples || is_extreme) page.mask = Mask::from_nodata;
        parts.push_back({"nodata value", ImageFormat::tiff});
    }
    if (!is_masked) return;
    page.mask = Mask::stored;
    parts.push_back(is_mask_common ? ImagePart{"mask", ImageFormat::tiff} : ImagePart{"mask of each band"});
}

Palette palette_of(GDALDataset& raster) {
    GDALRasterBand& band = *raster.GetRasterBand(1);
    Palette palette;
    if (const GDALColorTable* table = band.GetColorTable()) {
        for (int i = 0; i < table->GetColorEntryCount(); ++i) {
            const GDALColorEntry& entry = *table->GetColorEntry(i);
            palette.push_back({static_cast<std::uint8_t>(entry.c1), static_cast<std::uint8_t>(entry.c2),
                               static_cast<std::uint8_t>(entry.c3)});
        }
    } else if (const int bits = bits_of(raster); bits < 8) {
        for (int value = 0; value < 1 << bits; ++value) {
            const auto grey = static_cast<std::uint8_t>(255 * value / ((1 << bits) - 1));
            palette.push_back({grey, grey, grey});
        }
    }
    return palette;
}

int bits_of(GDALDataset& raster) {
    GDALRasterBand& band = *raster.GetRasterBand(1);
    const char* bits = band.GetMetadataItem("NBITS", "IMAGE_STRUCTURE");
    return bits != nullptr ? std::max(std::atoi(bits), 1)
                           : 8 * GDALGetDataTypeSizeBytes(band.GetRasterDataType());
}

}  // namespace clarion::io::raster
