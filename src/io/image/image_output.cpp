#include "io/image/image_output.hpp"

#include <algorithm>
#include <cstring>

#include "base/file_error.hpp"
#include "io/image/conversions.hpp"
#include "io/image/refusals.hpp"

namespace clarion::io {

namespace {

ImageFacts bare_facts(const ImageShape& shape, DType depth, ImageFormat format) {
    ImageFacts facts{.shape = shape,
                     .depth = depth,
                     .colours = shape.channels == 3 || shape.channels == 4 ? Colours::rgb : Colours::grey};
    if (shape.channels == 2 || shape.channels == 4) facts.alpha_band = shape.channels - 1;
    facts.is_premultiplied = facts.alpha_band && format == ImageFormat::exr;
    return facts;
}

/// libvips lays out Lab and XYZ in ways of its own, which its saver undoes.
bool is_for_libtiff(const ImageFacts& page) {
    return page.colours == Colours::grey || page.colours == Colours::rgb || page.colours == Colours::cmyk;
}

std::unique_ptr<Encoder> encoder_for(std::span<const ImageFacts> pages, const Destination& destination) {
    const ImageFormat format = destination.format;
    if ((format == ImageFormat::tiff || format == ImageFormat::exr) &&
        std::filesystem::is_fifo(destination.path))
        base::fail_to("write", destination.name, "it is not written in order, so it cannot go to a pipe");
    if (format == ImageFormat::exr) return load<ExrCodecs>().create(pages, destination);
    if (format == ImageFormat::tiff && is_for_libtiff(pages.front()))
        return load<TiffCodecs>().create(pages, destination);
    return load<PictureCodecs>().create(pages.front(), destination);
}

}  // namespace

ImageOutput::ImageOutput(ImageFile& model, Destination destination)
    : model_(&model),
      pages_(model.pages().begin(), model.pages().end()),
      destination_(std::move(destination)),
      parts_left_out_(check_fits(pages_, destination_.format, model.name())),
      encoder_(encoder_for(pages_, destination_)) {}

ImageOutput::ImageOutput(const ImageShape& shape, DType depth, Destination destination)
    : pages_{bare_facts(shape, depth, destination.format)},
      destination_(std::move(destination)),
      parts_left_out_(check_fits(pages_, destination_.format, destination_.name)),
      encoder_(encoder_for(pages_, destination_)) {}

void ImageOutput::write(RawRows<const std::byte> rows) {
    constexpr std::size_t block_bytes = std::size_t{8} << 20U;
    const ImageFacts& page = pages_.at(page_);
    const std::size_t row_bytes = page.row_bytes();
    for (std::size_t y = 0; y < rows.count;) {
        std::vector<std::byte> block(std::min(block_bytes / row_bytes + 1, rows.count - y) * row_bytes);
        for (std::size_t offset = 0; offset < block.size(); offset += row_bytes) {
            std::memcpy(&block[offset], rows.row(y++), row_bytes);
            prepare_for_file(&block[offset], page, destination_.format);
        }
        encoder_->write(std::move(block));
    }
    row_ += rows.count;
    if (row_ < page.shape.height) return;
    row_ = 0;
    ++page_;
}

std::vector<std::string> ImageOutput::finish() {
    std::vector<std::string> lost = encoder_->finish();
    if (model_ != nullptr && destination_.format == ImageFormat::tiff &&
        std::filesystem::is_regular_file(destination_.path))
        std::ranges::move(model_->annotate(destination_), std::back_inserter(lost));
    std::erase_if(lost,
                  [&](const std::string& part) { return std::ranges::count(parts_left_out_, part) != 0; });
    return lost;
}

}  // namespace clarion::io
