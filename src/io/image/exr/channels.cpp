#include "io/image/exr/channels.hpp"

#include <ImfChannelList.h>
#include <ImfPartType.h>
#include <ImfStandardAttributes.h>

#include <algorithm>

#include "base/file_error.hpp"

namespace clarion::io::exr {

namespace {

using Names = std::vector<std::string>;

Names usual_bands(Colours colours, bool has_alpha) {
    Names names = colours == Colours::rgb ? Names{"R", "G", "B"} : Names{"Y"};
    if (has_alpha) names.emplace_back("A");
    return names;
}

bool has_channel(const Imf::Header& header, const std::string& name) {
    return header.channels().findChannel(name) != nullptr;
}

Colours colours_of(const Imf::Header& header) {
    return has_channel(header, "R") && has_channel(header, "G") && has_channel(header, "B") ? Colours::rgb
                                                                                            : Colours::grey;
}

DType depth_of_part(const Imf::Header& header, const std::filesystem::path& name) {
    std::size_t integers = 0;
    const Names bands = bands_of(header);
    for (const std::string& band : bands) {
        const Imf::Channel& channel = header.channels()[band];
        if (channel.xSampling != 1 || channel.ySampling != 1)
            base::fail_to("use", name, fmt::format("its channel {} is subsampled; convert it to RGB", band));
        if (channel.type == Imf::UINT) ++integers;
    }
    if (integers != 0 && integers != bands.size()) {
        base::fail_to("use", name,
                      "it has integer channels, such as object numbers, beside floats; remove them first");
    }
    return integers != 0 ? dtype_of<std::uint32_t> : dtype_of<float>;
}

std::vector<ImagePart> parts_of(const Imf::Header& header, const ImageFacts& facts) {
    std::vector<ImagePart> parts;
    const auto note = [&](bool is_there, const char* part) {
        if (is_there) parts.push_back({part, ImageFormat::exr});
    };
    note(bands_of(header) != usual_bands(facts.colours, facts.alpha_band.has_value()), "naming of channels");
    note(header.dataWindow() != header.displayWindow() || header.dataWindow().min != Imath::V2i(0, 0),
         "display window");
    note(header.pixelAspectRatio() != 1, "pixel aspect ratio");
    note(Imf::hasChromaticities(header) && Imf::chromaticities(header) != Imf::Chromaticities(),
         "colour space");
    note(Imf::hasXDensity(header), "pixel size");
    return parts;
}

}  // namespace

Names bands_of(const Imf::Header& header) {
    Names bands = usual_bands(colours_of(header), true);
    std::erase_if(bands, [&](const std::string& band) { return !has_channel(header, band); });
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
        if (std::ranges::count(bands, channel.name()) == 0) bands.emplace_back(channel.name());
    }
    return bands;
}

ImageFacts facts_of_part(const Imf::Header& header, const std::filesystem::path& name) {
    if (header.hasType() && Imf::isDeepData(header.type()))
        base::fail_to("use", name, "it is a deep image, with many samples to a pixel; flatten it first");
    const Names bands = bands_of(header);
    const Imath::V2i size = header.dataWindow().size();
    ImageFacts facts{
        .shape = {static_cast<std::size_t>(size.x) + 1, static_cast<std::size_t>(size.y) + 1, bands.size()},
        .depth = depth_of_part(header, name),
        .colours = colours_of(header),
        // The most scan lines that a compression takes together.
        .rows_held = header.hasTileDescription() ? header.tileDescription().ySize : 256};
    if (bands.size() > facts.colour_bands() && bands[facts.colour_bands()] == "A") {
        facts.alpha_band = facts.colour_bands();
        facts.is_premultiplied = true;
    }
    facts.metadata = {.parts = parts_of(header, facts), .for_exr = header};
    return facts;
}

Imf::Header header_for(const ImageFacts& page) {
    const auto* model = std::any_cast<Imf::Header>(&page.metadata.for_exr);
    Imf::Header header = model != nullptr ? *model
                                          : Imf::Header(static_cast<int>(page.shape.width),
                                                        static_cast<int>(page.shape.height));
    if (model == nullptr) {
        for (const std::string& band : usual_bands(page.colours, page.alpha_band.has_value()))
            header.channels().insert(band,
                                     Imf::Channel(page.depth == dtype_of<float> ? Imf::FLOAT : Imf::UINT));
    }
    // The preview would show the unfiltered picture.
    for (const char* attribute : {"preview", "tiles", "chunkCount"}) header.erase(attribute);
    header.setType(Imf::SCANLINEIMAGE);
    header.lineOrder() = Imf::INCREASING_Y;
    if (header.compression() > Imf::PIZ_COMPRESSION) header.compression() = Imf::ZIP_COMPRESSION;
    return header;
}

}  // namespace clarion::io::exr
