#include "io/image/raster/decoder.hpp"

#include <algorithm>

#include "io/image/raster/offline.hpp"

namespace clarion::io::raster {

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
