#include <cpl_minixml.h>

#include "io/image/raster/decoder.hpp"
#include "io/image/raster/later_page.hpp"
#include "io/image/raster/offline.hpp"

namespace clarion::io::raster {

namespace {

namespace fs = std::filesystem;

/// GDAL passes over an .aux.xml that it cannot parse, and with it perhaps the nodata value.
void check_aux_xml(const ImageSource& source) {
    const fs::path file = source.path.string() + ".aux.xml";
    if (std::error_code absent; fs::file_size(file, absent) == 0 || absent) return;
    const Log log;
    const CPLXMLTreeCloser tree(CPLParseXMLFile(local_name(file).c_str()));
    if (!tree) fail_to("read", file, fmt::format("{}; fix or remove it", log.fault()));
}

/// JPEG 2000 holds satellites' measurements too, which libvips takes for a picture's colours and alpha.
ImageFacts as_jpeg_2000(GDALDataset& raster, const ImageFacts& seen, ImageFacts picture) {
    std::array<double, 6> transform{};
    if (GDALGetGeoTransform(&raster, transform.data()) == CE_None || raster.GetGCPCount() > 0) {
        picture.alpha_band = seen.alpha_band;
        picture.colours = seen.colours;
    }
    picture.has_odd_depth = bits_of(raster) % 8 != 0;
    return picture;
}

std::unique_ptr<RasterDecoder> open_grid(const ImageSource& source) {
    check_aux_xml(source);
    const Log log;
    Dataset raster = open_dataset(local_name(source.path), grid_drivers);
    if (!raster) {
        log.check_read(source.name);
        return nullptr;
    }
    const ImageFacts facts = facts_of_grid(*raster, source.name);
    const bool has_palette = raster->GetRasterBand(1)->GetColorInterpretation() == GCI_PaletteIndex;
    auto decoder = std::make_unique<GdalDecoder>(std::move(raster), source, facts);
    if (has_palette) decoder->expand_palette();
    decoder->describe(true, true);
    return decoder;
}

std::unique_ptr<RasterDecoder> open_tiff(const ImageSource& source, const TiffPage& page, bool is_first) {
    if (is_first) check_aux_xml(source);
    ImageFacts facts = page.facts;
    if (facts.colours == Colours::lab || facts.colours == Colours::xyz)
        fail_to("use", source.name,
                "Lab and XYZ colours are read only from one page of interleaved samples, with no "
                "georeferencing; convert it to RGB");
    const Log log;
    Dataset raster = is_first ? open_dataset(raw_prefix(facts) + local_name(source.path), tiff_drivers)
                              : open_later_page(source, page);
    if (!raster) log.check_read(source.name, false);

    const ImageFacts seen = facts_of_grid(*raster, source.name);
    if (seen.depth != facts.depth || seen.shape.channels < facts.shape.channels)
        fail_to("use", source.name, "GDAL would convert its samples; save it as grey or RGB");
    facts.rows_held = seen.rows_held;
    // An .aux.xml may name the alpha band.
    if (!facts.alpha_band && seen.shape == facts.shape && seen.alpha_band >= facts.colour_bands())
        facts.alpha_band = seen.alpha_band;
    // In a picture a few bits stand for shades of grey; in a raster they are numbers, but for black and
    // white.
    const bool has_few_bits = bits_of(*raster) < 8 && facts.shape.channels == 1 &&
                              (!page.is_raster || raster->GetRasterBand(1)->GetColorTable() != nullptr);
    auto decoder = std::make_unique<GdalDecoder>(std::move(raster), source, std::move(facts));
    if (page.has_palette || has_few_bits) decoder->expand_palette();
    if (page.is_raster) decoder->describe(true, is_first);
    return decoder;
}

std::unique_ptr<RasterDecoder> open_picture(const ImageSource& source, const ImageFacts& picture) {
    check_aux_xml(source);
    const Log quiet;
    const auto open_it = [&] { return open_dataset(local_name(source.path), picture_drivers); };
    std::optional<Annotations> in_file;
    if (const WithoutAuxXml alone; const Dataset bare = open_it()) in_file.emplace(*bare);
    Dataset raster = open_it();
    if (!raster || !in_file) return nullptr;
    const ImageFacts seen = facts_of_grid(*raster, source.name);
    if (seen.shape.width != picture.shape.width || seen.shape.height != picture.shape.height) return nullptr;
    const bool has_own_samples =
        seen.shape == picture.shape && seen.depth == picture.depth && palette_of(*raster).empty();
    const bool is_jpeg_2000 = std::string_view(raster->GetDriverName()) == "JP2OpenJPEG";
    const ImageFacts facts = is_jpeg_2000 && has_own_samples ? as_jpeg_2000(*raster, seen, picture) : picture;
    auto decoder = std::make_unique<GdalDecoder>(std::move(raster), source, facts);
    decoder->describe(has_own_samples, true, &*in_file);
    return decoder;
}

std::string owner_of_aux(const fs::path& file) {
    const Log quiet;
    const Dataset aux = open_dataset(local_name(file), grid_drivers);
    const char* owner = aux ? aux->GetMetadataItem("HFA_DEPENDENT_FILE", "HFA") : nullptr;
    return owner != nullptr ? owner : "";
}

RasterCodecs start_gdal() {
    const Log quiet;
    start_gdal_offline();
    // Over whatever the environment says, since these would hide sidecar files and damage.
    CPLSetConfigOption("GDAL_PAM_ENABLED", "YES");
    CPLSetConfigOption("GDAL_DISABLE_READDIR_ON_OPEN", "YES");
    CPLSetConfigOption("GDAL_GEOREF_SOURCES", "PAM,INTERNAL,TABFILE,WORLDFILE");
    CPLSetConfigOption("GTIFF_IGNORE_READ_ERRORS", "NO");
    CPLSetConfigOption("GDAL_NUM_THREADS", "1");

    CPLSetConfigOption("GTIFF_REPORT_COMPD_CS", "YES");
    CPLSetConfigOption("GDAL_TIFF_INTERNAL_MASK", "YES");
    // A text grid's numbers may have more digits than a float.
    CPLSetConfigOption("AAIGRID_DATATYPE", "Float64");
    CPLSetConfigOption("GRASSASCIIGRID_DATATYPE", "Float64");
    return {open_grid, open_tiff, open_picture, owner_of_aux};
}

}  // namespace

extern "C" const void* clarion_module() {
    static const RasterCodecs codecs = start_gdal();
    return &codecs;
}

}  // namespace clarion::io::raster
