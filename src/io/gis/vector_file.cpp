#include "io/gis/vector_file.hpp"

#include <cpl_http.h>
#include <fmt/format.h>

#include <clarion/error.hpp>

#include <algorithm>

#include "io/gis/failures.hpp"
#include "io/table/points/point_format.hpp"

namespace clarion::io::gdal {

namespace {

namespace fs = std::filesystem;

bool reads_only_its_file(GDALDriver& driver) {
    // These follow links in a file or run a program. GDAL's CSV reader takes text for 0.
    constexpr std::array<std::string_view, 12> barred{"OGR_VRT", "GMLAS", "NAS",  "GPSBabel", "HTTP", "WFS",
                                                      "OGCAPI",  "ODBC",  "PGeo", "OGR_OGDI", "ADBC", "CSV"};
    return driver.GetMetadataItem(GDAL_DCAP_VECTOR) != nullptr &&
           driver.GetMetadataItem(GDAL_DMD_CONNECTION_PREFIX) == nullptr &&
           std::ranges::count(barred, driver.GetDescription()) == 0;
}

CPLHTTPResult* refuse_fetch(const char*, CSLConstList, GDALProgressFunc, void*, CPLHTTPFetchWriteFunc, void*,
                            void*) {
    auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
    result->nStatus = 1;
    result->pszErrBuf = CPLStrdup("Clarion opens local files only");
    return result;
}

CPLStringList register_local_drivers() {
    GDALAllRegister();
    // A local file may still name a schema, a reference system or another table by its address.
    CPLHTTPSetFetchCallback(refuse_fetch, nullptr);
    CPLSetConfigOption("CPL_VSIL_CURL_ALLOWED_FILENAME", "none");
    CPLSetConfigOption("OGR_SQLITE_STATIC_VIRTUAL_OGR", "NO");
    // A sheet is taken cell by cell, since its header may be below a title.
    for (const char* format : {"XLSX", "XLS", "ODS"}) {
        CPLSetConfigOption(fmt::format("OGR_{}_HEADERS", format).c_str(), "DISABLE");
        CPLSetConfigOption(fmt::format("OGR_{}_FIELD_TYPES", format).c_str(), "STRING");
    }
    CPLStringList names;
    for (int i = 0; i < GDALGetDriverCount(); ++i) {
        GDALDriver& driver = *GetGDALDriverManager()->GetDriver(i);
        if (reads_only_its_file(driver)) names.AddString(driver.GetDescription());
    }
    return names;
}

GDALDatasetUniquePtr open_local(const std::string& name) {
    // The GML driver would leave a file beside the input.
    const std::array<const char*, 2> options{"@WRITE_GFS=NO", nullptr};
    return GDALDatasetUniquePtr(
        GDALDataset::Open(name.c_str(), GDAL_OF_VECTOR, local_vector_drivers().List(), options.data()));
}

/// Opens the one GIS file, or folder of them, that lies anywhere in an archive.
GDALDatasetUniquePtr open_within(const std::string& archive) {
    const CPLStringList entries(VSIReadDirRecursive(archive.c_str()));
    std::vector<std::string> files;
    std::vector<fs::path> data;
    for (int i = 0; i < entries.size(); ++i) {
        const fs::path entry = entries[i];
        // Finder adds a "._name" for each file.
        if (!entry.has_filename() || entry.filename().string().starts_with('.')) continue;
        files.push_back(entry);
        if (has_extension(entry, ".shp .gpkg .geojson .json .fgb .kml .gml .gpx .tab .mif .gdbtable")) {
            data.push_back(entry);
        }
    }
    if (files.empty()) return nullptr;
    const auto is_beside_first = [&](const fs::path& file) {
        return file.parent_path() == data[0].parent_path();
    };
    if (!data.empty() && std::ranges::all_of(data, is_beside_first)) {
        const fs::path inner = data.size() == 1 ? data[0] : data[0].parent_path();
        const Failures failures;
        if (auto file = open_local(archive / inner); file && !failures.any()) return file;
    }
    files.resize(std::min<std::size_t>(files.size(), 8));
    throw Error(fmt::format("it is an archive with {:?}; unpack it and name the file of points",
                            fmt::join(files, ", ")));
}

/// False for a sheet of remarks. A table may have 199 rows above its data.
bool shows_numbers(OGRLayer& layer) {
    int rows = 0;
    bool is_found = false;
    for (const auto& row : layer) {
        for (int i = 0; i < row->GetFieldCount(); ++i) {
            const std::string_view text = row->GetFieldAsString(i);
            is_found |= !text.empty() && text.find_first_of("0123456789") <= 1;
        }
        if (is_found || ++rows == 200) break;
    }
    layer.ResetReading();
    return is_found;
}

/// How likely a layer is to be the one with the samples; 0 for one that cannot be.
int promise_of(OGRLayer* layer) {
    const OGRFeatureUniquePtr first(layer->GetNextFeature());
    layer->ResetReading();
    if (!first) return 0;
    const OGRGeometry* geometry = first->GetGeometryRef();
    const auto type = wkbFlatten(geometry != nullptr ? geometry->getGeometryType() : layer->GetGeomType());
    if (type == wkbNone) return shows_numbers(*layer) ? 1 : 0;
    return type == wkbPoint || type == wkbMultiPoint || type == wkbUnknown ? 2 : 0;
}

std::string list_layers(const std::vector<OGRLayer*>& layers) {
    std::vector<std::string> names(layers.size());
    std::ranges::transform(layers, names.begin(), &OGRLayer::GetName);
    return fmt::format("{:?}", fmt::join(names, ", "));
}

}  // namespace

const CPLStringList& local_vector_drivers() {
    static const CPLStringList drivers = register_local_drivers();
    return drivers;
}

GDALDatasetUniquePtr open_vector_file(const fs::path& path) {
    const Failures failures;
    // Absolute, since GDAL gives a meaning to prefixes such as "PG:".
    std::string name = fs::absolute(path);
    const bool is_zip = has_extension(path, ".zip");
    if (is_zip) name.insert(0, "/vsizip/");
    GDALDatasetUniquePtr file = open_local(name);
    if (!file && is_zip && !failures.any()) file = open_within(name);
    if (file && !failures.any()) return file;

    if (has_extension(path, ".gz .tgz .bz2 .xz .zst .7z .rar .tar")) {
        throw Error("it is compressed or an archive; unpack it first");
    }
    if (has_extension(path, ".vrt"))
        throw Error("a VRT file may point anywhere, and is not followed; name its source");
    if (failures.first().find("SHAPE_RESTORE_SHX") != std::string::npos) {
        throw Error(
            "its .shx file is missing or unreadable; a shapefile is its .shp, .shx and .dbf together");
    }
    throw Error(failures.any() ? fmt::format("GDAL cannot read it: {}", failures.first())
                               : "it is damaged, or in no vector format that GDAL reads");
}

OGRLayer& choose_layer(GDALDataset& file, const LayerChoice& choice, std::vector<std::string>& notes) {
    const Failures failures(/*counts_misreads=*/false);  // Only geometries are looked at here.
    std::vector<OGRLayer*> layers;
    for (OGRLayer* layer : file.GetLayers()) layers.push_back(layer);
    if (layers.empty()) throw Error("it has no layer of features");
    if (choice.name) {
        if (OGRLayer* layer = file.GetLayerByName(choice.name->c_str())) return *layer;
        throw Error(
            fmt::format("there is no layer {:?}; the layers are {}", *choice.name, list_layers(layers)));
    }
    if (layers.size() == 1) return *layers.front();

    std::vector<int> promises(layers.size());
    std::ranges::transform(layers, promises.begin(), promise_of);
    if (failures.any()) throw Error(fmt::format("GDAL cannot read it: {}", failures.first()));
    const int best = std::ranges::max(promises);
    std::vector<OGRLayer*> likely;
    for (std::size_t i = 0; i < layers.size(); ++i) {
        if (promises[i] == best) likely.push_back(layers[i]);
    }
    if (likely.size() > 1) {
        throw Error(fmt::format("choose one of its layers with {}: {}", choice.option, list_layers(likely)));
    }
    notes.push_back(fmt::format("took layer {} of {}; {} chooses another", list_layers(likely), layers.size(),
                                choice.option));
    return *likely.front();
}

}  // namespace clarion::io::gdal
