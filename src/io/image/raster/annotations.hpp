#pragma once

#include <gdal_priv.h>

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clarion::io::raster {

/// What GDAL knows about a raster's samples that stays true when they are filtered.
class Annotations {
public:
    explicit Annotations(GDALDataset& raster);

    /// Leaves out the items of metadata that `other` has.
    void drop_metadata_of(const Annotations& other);

    /// The names of the parts, such as "georeferencing".
    [[nodiscard]] std::vector<std::string> parts() const { return parts_missing_from({}); }

    [[nodiscard]] std::vector<std::string> parts_missing_from(const Annotations& other) const;

    /// Sets what `raster` lacks, as far as it takes it.
    void write_to(GDALDataset& raster) const;

    /// Whether there is anything that write_to() would set.
    [[nodiscard]] bool adds_to(const Annotations& other) const;

private:
    using Items = std::map<std::string, std::string>;

    struct Band {
        std::string name;
        std::array<double, 2> scale_and_offset{1, 0};
        std::string unit;
        GDALColorInterp colour = GCI_Undefined;
        Items metadata;
        bool has_categories = false;
    };

    Annotations() = default;

    [[nodiscard]] bool shares_bands_with(const Annotations& other) const;
    [[nodiscard]] bool has_same_place_as(const Annotations& other) const;
    void write_place_to(GDALDataset& raster) const;

    std::optional<std::array<double, 6>> transform_;
    std::vector<std::array<double, 5>> control_points_;  // Column, row, x, y, z.
    std::optional<OGRSpatialReference> system_;
    std::vector<double> rpc_model_;
    std::map<std::string, Items> metadata_;  // By domain.
    std::vector<Band> bands_;
};

}  // namespace clarion::io::raster
