#include "io/image/raster/annotations.hpp"

#include <gdal_rat.h>
#include <ogr_spatialref.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace clarion::io::raster {

namespace {

/// Statistics go stale, and libtiff carries the TIFF tags.
std::map<std::string, std::string> lasting_items(CSLConstList list) {
    std::map<std::string, std::string> items;
    for (const std::string_view item : std::span(list, CSLCount(list))) {
        const std::size_t split = item.find('=');
        if (split != std::string_view::npos && split + 1 < item.size() && !item.starts_with("STATISTICS_") &&
            !item.starts_with("TIFFTAG_") && item != "AREA_OR_POINT=Area")
            items.emplace(item.substr(0, split), item.substr(split + 1));
    }
    return items;
}

/// Such a domain is one text, as are ArcGIS's metadata and a planetary label. XMP goes with a picture's tags.
bool is_document(std::string_view domain) {
    return (domain.starts_with("xml:") || domain.starts_with("json:")) && domain != "xml:XMP";
}

/// The others describe the file's layout, are no lists of items, or come from files of their own.
bool is_lasting_domain(std::string_view domain) {
    constexpr std::array<std::string_view, 8> others{"IMAGE_STRUCTURE", "SUBDATASETS", "DERIVED_SUBDATASETS",
                                                     "COLOR_PROFILE",   "EXIF",        "IMD",
                                                     "IMAGERY",         "OVERVIEWS"};
    return std::ranges::count(others, domain) == 0 && domain.find(':') == std::string_view::npos;
}

void write_item(GDALDataset& raster, const std::string& domain, const std::string& key,
                const std::string& value) {
    if (domain.starts_with("xml:"))
        raster.SetMetadata(CPLStringList().AddString(value.c_str()).List(), domain.c_str());
    if (is_document(domain)) return;  // A TIFF would garble JSON.
    const char* had = raster.GetMetadataItem(key.c_str(), domain.c_str());
    if (had == nullptr || had != value) raster.SetMetadataItem(key.c_str(), value.c_str(), domain.c_str());
}

std::vector<double> rpc_model_of(GDALDataset& raster) {
    GDALRPCInfoV2 rpc{};
    if (raster.GetMetadata("RPC") == nullptr || GDALExtractRPCInfoV2(raster.GetMetadata("RPC"), &rpc) == 0)
        return {};
    std::vector numbers{rpc.dfLINE_OFF,   rpc.dfSAMP_OFF,    rpc.dfLAT_OFF,    rpc.dfLONG_OFF,
                        rpc.dfHEIGHT_OFF, rpc.dfLINE_SCALE,  rpc.dfSAMP_SCALE, rpc.dfLAT_SCALE,
                        rpc.dfLONG_SCALE, rpc.dfHEIGHT_SCALE};
    for (const std::span<const double> terms :
         {std::span(rpc.adfLINE_NUM_COEFF), std::span(rpc.adfLINE_DEN_COEFF),
          std::span(rpc.adfSAMP_NUM_COEFF), std::span(rpc.adfSAMP_DEN_COEFF)})
        numbers.insert(numbers.end(), terms.begin(), terms.end());
    return numbers;
}

/// An attribute table may also be no more than a histogram.
bool has_categories(GDALRasterBand& band) {
    const GDALRasterAttributeTable* table = band.GetDefaultRAT();
    for (int column = 0; table != nullptr && column < table->GetColumnCount(); ++column) {
        if (table->GetTypeOfCol(column) == GFT_String || table->GetUsageOfCol(column) == GFU_Generic)
            return true;
    }
    return band.GetCategoryNames() != nullptr;
}

/// Within what GDAL's text and its shifts by half a pixel keep.
bool are_close(std::span<const double> first, std::span<const double> second) {
    return std::ranges::equal(first, second, [](double a, double b) {
        return std::abs(a - b) <= 1e-13 * std::max({std::abs(a), std::abs(b), 1.0});
    });
}

bool is_same_system(const OGRSpatialReference& first, const OGRSpatialReference& second) {
    const std::array<const char*, 3> options{"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES",
                                             "CRITERION=EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS", nullptr};
    return first.IsSame(&second, options.data()) != 0;
}

}  // namespace

Annotations::Annotations(GDALDataset& raster) : rpc_model_(rpc_model_of(raster)) {
    if (std::array<double, 6> transform{}; GDALGetGeoTransform(&raster, transform.data()) == CE_None &&
                                           transform != std::array<double, 6>{0, 1, 0, 0, 0, 1})
        transform_ = transform;
    for (const GDAL_GCP& point : std::span(raster.GetGCPs(), raster.GetGCPCount()))
        control_points_.push_back(
            {point.dfGCPPixel, point.dfGCPLine, point.dfGCPX, point.dfGCPY, point.dfGCPZ});
    const OGRSpatialReference* system = raster.GetSpatialRef();
    if (system == nullptr) system = raster.GetGCPSpatialRef();
    if (system != nullptr && !system->IsEmpty()) system_ = *system;

    const CPLStringList domains(raster.GetMetadataDomainList());
    for (int i = 0; i < domains.size(); ++i) {
        if (is_lasting_domain(domains[i]))
            metadata_[domains[i]] = lasting_items(raster.GetMetadata(domains[i]));
        if (!is_document(domains[i])) continue;
        if (const CSLConstList texts = raster.GetMetadata(domains[i]); CSLCount(texts) > 0)
            metadata_[domains[i]] = {{"", texts[0]}};
    }
    for (GDALRasterBand* band : raster.GetBands()) {
        const GDALColorInterp colour = band->GetColorInterpretation();
        bands_.push_back({band->GetDescription(),
                          {band->GetScale(), band->GetOffset()},
                          band->GetUnitType(),
                          colour == GCI_GrayIndex || colour == GCI_PaletteIndex ? GCI_Undefined : colour,
                          lasting_items(band->GetMetadata()),
                          has_categories(*band)});
    }
}

void Annotations::drop_metadata_of(const Annotations& other) {
    for (const auto& [domain, items] : other.metadata_) {
        for (const auto& item : items) metadata_[domain].erase(item.first);
    }
    for (Band& band : bands_) band.colour = GCI_Undefined;
}

/// A PNG's transparent colour adds a band, but a palette's colours are other bands altogether.
bool Annotations::shares_bands_with(const Annotations& other) const {
    return other.bands_.size() == bands_.size() || other.bands_.size() == bands_.size() + 1;
}

bool Annotations::has_same_place_as(const Annotations& other) const {
    const auto same_points = [](const auto& a, const auto& b) { return are_close(a, b); };
    return (!transform_ || (other.transform_ && are_close(*transform_, *other.transform_))) &&
           (control_points_.empty() ||
            std::ranges::equal(control_points_, other.control_points_, same_points)) &&
           (rpc_model_.empty() || are_close(rpc_model_, other.rpc_model_));
}

std::vector<std::string> Annotations::parts_missing_from(const Annotations& other) const {
    std::vector<std::string> parts;
    const auto note = [&](bool is_missing, const char* part) {
        if (is_missing && std::ranges::count(parts, part) == 0) parts.emplace_back(part);
    };
    note(!has_same_place_as(other), "georeferencing");
    note(system_ && !(other.system_ && is_same_system(*system_, *other.system_)), "reference system");
    for (const auto& [domain, items] : metadata_) {
        const auto others = other.metadata_.find(domain);
        note(domain != "RPC" && !items.empty() &&
                 (others == other.metadata_.end() || !std::ranges::includes(others->second, items)),
             "GDAL metadata");
    }
    for (std::size_t i = 0; i < bands_.size(); ++i) {
        const Band& band = bands_[i];
        const Band others = shares_bands_with(other) ? other.bands_[i] : Band{};
        note(band.scale_and_offset != others.scale_and_offset, "scale and offset");
        note(!band.unit.empty() && band.unit != others.unit, "unit");
        note(!band.name.empty() && band.name != others.name, "band name");
        note(!std::ranges::includes(others.metadata, band.metadata), "GDAL metadata");
        note(band.has_categories && !others.has_categories, "table of categories");
    }
    return parts;
}

bool Annotations::adds_to(const Annotations& other) const {
    const auto has_its_colour = [](const Band& band, const Band& others) {
        return band.colour == GCI_Undefined || band.colour == others.colour;
    };
    return !parts_missing_from(other).empty() || (bands_.size() == other.bands_.size() &&
                                                  !std::ranges::equal(bands_, other.bands_, has_its_colour));
}

void Annotations::write_place_to(GDALDataset& raster) const {
    if (transform_ || control_points_.empty()) {
        if (auto transform = transform_) GDALSetGeoTransform(&raster, transform->data());
        if (system_) raster.SetSpatialRef(&*system_);
        return;
    }
    std::string blank;
    std::vector<GDAL_GCP> points;
    points.reserve(control_points_.size());
    for (const auto& [column, row, x, y, z] : control_points_)
        points.push_back({blank.data(), blank.data(), column, row, x, y, z});
    raster.SetGCPs(static_cast<int>(points.size()), points.data(), system_ ? &*system_ : nullptr);
}

void Annotations::write_to(GDALDataset& raster) const {
    // GeoTIFF's own tags are copied as they are, which is more faithful than GDAL's rewriting of them.
    const Annotations present(raster);
    const std::vector<std::string> missing = parts_missing_from(present);
    const bool moves =
        std::ranges::count(missing, "georeferencing") + std::ranges::count(missing, "reference system") > 0;
    for (const auto& [domain, items] : metadata_) {
        for (const auto& [key, value] : items) write_item(raster, domain, key, value);
    }
    if (moves) write_place_to(raster);
    if (!shares_bands_with(present)) return;
    for (std::size_t i = 0; i < bands_.size(); ++i) {
        const Band& band = bands_[i];
        GDALRasterBand& target = *raster.GetRasterBand(static_cast<int>(i + 1));
        if (band.scale_and_offset != present.bands_[i].scale_and_offset) {
            target.SetScale(band.scale_and_offset[0]);
            target.SetOffset(band.scale_and_offset[1]);
        }
        if (band.unit != present.bands_[i].unit) target.SetUnitType(band.unit.c_str());
        if (!band.name.empty()) target.SetDescription(band.name.c_str());
        if (band.colour != GCI_Undefined && band.colour != present.bands_[i].colour)
            target.SetColorInterpretation(band.colour);
        for (const auto& [key, value] : band.metadata) target.SetMetadataItem(key.c_str(), value.c_str());
    }
}

}  // namespace clarion::io::raster
