#include <vips/vips8>

#include <clarion/error.hpp>

#include "io/image/vips/codec.hpp"
#include "io/image/vips/facts.hpp"
#include "io/image/vips/faults.hpp"
#include "io/image/vips/fields.hpp"
#include "io/image/vips/jpeg_padding.hpp"

namespace clarion::io {

namespace {

class PictureDecoder final : public Decoder {
public:
    explicit PictureDecoder(const ImageSource& source) : file_(source) {
        clear_vips_logs();
        cover_jpeg_padding(file_);
        rows_ = is_netpbm(file_.text_at(0, 3)) ? netpbm_decoder(file_) : vips_decoder(file_);
        if (rows_) facts_ = facts_of_header(rows_->header(), file_);
    }

    [[nodiscard]] bool is_loaded() const { return rows_ != nullptr; }
    [[nodiscard]] const ImageFacts& facts() const override { return facts_; }

    void read(std::size_t top, RawRows<std::byte> rows) override {
        rows_->read(top, rows);
        if (facts_.colours != Colours::lab8) return;
        for (std::size_t y = 0; y < rows.count; ++y) widen_lab8(rows.row(y), facts_.shape.width);
    }

private:
    InputFile file_;
    std::unique_ptr<VipsRows> rows_;
    ImageFacts facts_;
};

std::unique_ptr<Encoder> encoder_of(const vips::VImage& header, const Destination& destination) {
    switch (destination.format) {
        case ImageFormat::png: return png_encoder(header, destination);
        case ImageFormat::pgm:
        case ImageFormat::ppm:
        case ImageFormat::pnm:
        case ImageFormat::pfm: return netpbm_encoder(header, destination);
        default: return vips_encoder(header, destination);
    }
}

class PictureEncoder final : public Encoder {
public:
    PictureEncoder(const ImageFacts& facts, const Destination& destination)
        : facts_(facts),
          destination_(destination),
          encoder_(encoder_of(header_of(facts, destination.format), destination)) {}

    void write(std::vector<std::byte> rows) override {
        if (facts_.colours == Colours::lab8) pack_lab8(rows);
        encoder_->write(std::move(rows));
    }

    std::vector<std::string> finish() override {
        std::vector<std::string> lost = encoder_->finish();
        // Savers drop a profile that does not suit the pixels, and say nothing.
        if (!facts_.metadata.profile.empty() && std::filesystem::is_regular_file(destination_.path)) {
            InputFile file({std::filesystem::absolute(destination_.path), destination_.name});
            if (const auto written = vips_decoder(file);
                !written || !has_field(written->header(), VIPS_META_ICC_NAME))
                lost.emplace_back("colour profile");
        }
        return lost;
    }

private:
    const ImageFacts& facts_;
    Destination destination_;
    std::unique_ptr<Encoder> encoder_;
};

bool recognises(std::string_view start) {
    const vips::VSource source(vips_source_new_from_memory(start.data(), start.size()));
    return is_netpbm(start) || find_source_loader(source) != nullptr;
}

std::unique_ptr<Decoder> open_picture(const ImageSource& source) {
    try {
        auto decoder = std::make_unique<PictureDecoder>(source);
        return decoder->is_loaded() ? std::move(decoder) : nullptr;
    } catch (const vips::VError&) {
        fail_to("read", source.name, take_vips_error());
    }
}

std::unique_ptr<Encoder> create_picture(const ImageFacts& facts, const Destination& destination) {
    return std::make_unique<PictureEncoder>(facts, destination);
}

PictureCodecs start_vips() {
    capture_vips_warnings();
    if (VIPS_INIT("clarion") != 0) throw Error("cannot start libvips: " + take_vips_error());
    // Again, since with VIPS_WARNING set libvips has put a handler before it that drops them all.
    capture_vips_warnings();
    // The operation cache would keep files open, and hand back a loader that has run to its end.
    vips_cache_set_max(0);
    return {recognises, open_picture, create_picture};
}

}  // namespace

extern "C" const void* clarion_module() {
    static const PictureCodecs codecs = start_vips();
    return &codecs;
}

}  // namespace clarion::io
