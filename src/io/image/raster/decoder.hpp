#pragma once

#include "io/image/raster/annotations.hpp"
#include "io/image/raster/log.hpp"
#include "io/image/raster/samples.hpp"

namespace clarion::io::raster {

/// Closes quietly: whatever matters was checked before.
struct CloseDataset {
    void operator()(GDALDataset* raster) const {
        const Log quiet;
        GDALClose(raster);
    }
};

using Dataset = std::unique_ptr<GDALDataset, CloseDataset>;

/// Null if none of the drivers takes it.
inline Dataset open_dataset(const std::string& name, std::span<const char* const> drivers,
                            unsigned access = GDAL_OF_READONLY) {
    return Dataset(GDALDataset::Open(name.c_str(), GDAL_OF_RASTER | access, drivers.data()));
}

/// For the name of a TIFF. Without it GDAL turns inks into RGB.
inline std::string raw_prefix(const ImageFacts& page) {
    return page.colours == Colours::cmyk ? "GTIFF_RAW:" : "";
}

class GdalDecoder final : public RasterDecoder {
public:
    GdalDecoder(Dataset raster, const ImageSource& source, ImageFacts facts)
        : raster_(std::move(raster)), name_(source.name), facts_(std::move(facts)) {}

    /// From now on it gives the colours that the samples stand for.
    void expand_palette();

    /// Adds what GDAL knows to the facts; see find_missing_samples(). `in_file` is metadata that another
    /// library sees to.
    void describe(bool has_own_samples, bool may_have_mask, const Annotations* in_file = nullptr);

    [[nodiscard]] const ImageFacts& facts() const override { return facts_; }

    void read(std::size_t top, RawRows<std::byte> rows) override;
    void read_mask(std::size_t top, RawRows<std::byte> rows) override;
    std::vector<std::string> annotate(const Destination& tiff, std::size_t page, bool with_mask) override;

private:
    [[nodiscard]] bool has_common_mask() const;
    [[nodiscard]] bool copy_mask_to(GDALDataset& file) const;

    Dataset raster_;
    std::filesystem::path name_;
    ImageFacts facts_;
    Palette palette_;
    std::optional<Annotations> annotations_;
};

}  // namespace clarion::io::raster
