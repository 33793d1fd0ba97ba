#include <algorithm>
#include <cstring>

#include "io/image/image_format.hpp"
#include "io/image/vips/codec.hpp"
#include "io/image/vips/faults.hpp"
#include "io/image/vips/fields.hpp"

namespace clarion::io {

namespace {

/// Nothing if no loader takes the file.
std::optional<vips::VImage> load_header(InputFile& file) {
    VipsImage* loaded = nullptr;
    const auto load = [&](const char* loader, auto from) {
        // Decoders only warn of damage, and fill in grey.
        if (vips_call(loader, from, &loaded, "access", VIPS_ACCESS_SEQUENTIAL, "fail_on",
                      VIPS_FAIL_ON_WARNING, nullptr) == 0)
            return;
        file.rethrow_source_failure();
        fail_to_decode(file.name(), "libvips", take_vips_error());
    };
    // libvips takes a name's last [...] for options.
    const std::string path = file.path().string();
    // It would pass a damaged TIFF on to ImageMagick, which aborts on some.
    const char* loader =
        starts_as_tiff(file.text_at(0, 4)) ? "tiffload_source" : find_source_loader(file.source());
    if (loader != nullptr) {
        load(loader, file.source().get_source());
    } else if (const char* rarer =
                   vips_foreign_find_load((path.ends_with(']') ? path + "[]" : path).c_str())) {
        load(rarer, path.c_str());
    } else {
        return std::nullopt;
    }
    vips::VImage image(loaded);
    if (image.coding() != VIPS_CODING_RAD) return image;
    return image.rad2float().copy(vips::VImage::option()->set("interpretation", image.interpretation()));
}

class VipsDecoder final : public VipsRows {
public:
    VipsDecoder(InputFile& file, vips::VImage image) : file_(file), image_(std::move(image)) {}

    [[nodiscard]] const vips::VImage& header() const override { return image_; }

    void read(std::size_t top, RawRows<std::byte> rows) override {
        if (top < next_row_) start_over();
        if (next_row_ == 0) clear_vips_logs();
        while (next_row_ < top) decode(top - next_row_);
        for (std::size_t y = 0; y < rows.count;) {
            const VipsRect area = decode(rows.count - y);
            for (int row = area.top; row < area.top + area.height; ++row)
                std::memcpy(rows.row(y++), VIPS_REGION_ADDR(region_.get(), 0, row), row_bytes(image_));
        }
        check_logs_for_damage(file_.name());
    }

private:
    void start_over() {
        region_.reset();
        const auto image = load_header(file_);
        if (!image || row_bytes(*image) != row_bytes(image_) || image->height() != image_.height())
            fail_to("read", file_.name(), "it changed while it was read");
        image_ = *image;
        next_row_ = 0;
    }

    /// A few rows at a time, since libvips keeps as many as it was ever asked for.
    VipsRect decode(std::size_t wanted) {
        constexpr std::size_t most_rows = 16;
        const VipsRect area{0, static_cast<int>(next_row_), image_.width(),
                            static_cast<int>(std::min(wanted, most_rows))};
        if (!region_) region_.reset(vips_region_new(image_.get_image()));
        if (!region_ || vips_region_prepare(region_.get(), &area) != 0) {
            file_.rethrow_source_failure();
            fail_to_decode(file_.name(), "libvips", take_vips_error());
        }
        next_row_ += area.height;
        return area;
    }

    InputFile& file_;
    vips::VImage image_;
    std::unique_ptr<VipsRegion, decltype(&g_object_unref)> region_{nullptr, g_object_unref};
    std::size_t next_row_ = 0;
};

}  // namespace

const char* find_source_loader(const vips::VSource& source) {
    const char* loader = vips_foreign_find_load_source(source.get_source());
    vips_error_clear();
    return loader;
}

std::unique_ptr<VipsRows> vips_decoder(InputFile& file) {
    const auto image = load_header(file);
    return image ? std::make_unique<VipsDecoder>(file, *image) : nullptr;
}

}  // namespace clarion::io
