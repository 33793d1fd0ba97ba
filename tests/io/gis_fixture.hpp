#pragma once

#include <fmt/format.h>
#include <gdal_priv.h>
#include <gdal_utils.h>

#include <string>
#include <vector>

#include "support/support.hpp"

namespace clarion::test {

/// A GeoJSON feature. `fields` are the members of its properties.
inline std::string feature(std::string_view coordinates, std::string_view fields,
                           std::string_view type = "Point") {
    const std::string geometry =
        coordinates.empty() ? "null"
                            : fmt::format(R"({{"type": "{}", "coordinates": {}}})", type, coordinates);
    return fmt::format(R"({{"type": "Feature", "geometry": {}, "properties": {{{}}}}})", geometry, fields);
}

inline std::string geojson(const std::vector<std::string>& features) {
    return fmt::format(R"({{"type": "FeatureCollection", "features": [{}]}})", fmt::join(features, ",\n"));
}

/// What `ogr2ogr OPTIONS target source` does.
inline std::string convert(const std::filesystem::path& source, const std::filesystem::path& target,
                           const char* options = "") {
    static const bool registered = (GDALAllRegister(), true);
    const GDALDatasetUniquePtr input(GDALDataset::Open(source.c_str(), GDAL_OF_VECTOR));
    if (!registered || !input) throw std::runtime_error("cannot open " + source.string());
    CPLStringList words(CSLTokenizeString(options));
    const std::unique_ptr<GDALVectorTranslateOptions, decltype(&GDALVectorTranslateOptionsFree)> parsed(
        GDALVectorTranslateOptionsNew(words.List(), nullptr), GDALVectorTranslateOptionsFree);
    GDALDatasetH handle = input.get();
    const GDALDatasetUniquePtr output(GDALDataset::FromHandle(
        GDALVectorTranslate(target.c_str(), nullptr, 1, &handle, parsed.get(), nullptr)));
    if (!output) throw std::runtime_error("cannot make " + target.string());
    return target;
}

}  // namespace clarion::test
