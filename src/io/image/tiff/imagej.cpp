#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <fstream>

#include "io/image/byte_order.hpp"
#include "io/image/damage.hpp"
#include "io/image/tiff/codec.hpp"
#include "io/image/tiff/tags.hpp"

namespace clarion::io::tiff {

namespace {

constexpr std::size_t max_slices = 1'000'000;  // libtiff reads no more directories than 2^20.

class SliceDecoder final : public Decoder {
public:
    SliceDecoder(const ImageSource& source, TiffPage page)
        : name_(source.name), page_(std::move(page)), file_(source.path, std::ios::binary) {}

    [[nodiscard]] const ImageFacts& facts() const override { return page_.facts; }

    void read(std::size_t top, RawRows<std::byte> rows) override {
        const std::size_t row_bytes = facts().row_bytes();
        file_.seekg(static_cast<std::streamoff>(*page_.slice + top * row_bytes));
        for (std::size_t y = 0; y < rows.count; ++y) {
            if (!file_.read(reinterpret_cast<char*>(rows.row(y)), static_cast<std::streamsize>(row_bytes)))
                fail_as_damaged(name_, "it ends too soon");
            reorder_bytes({rows.row(y), row_bytes}, facts().depth.size,
                          tags_of(facts())->is_big_endian ? std::endian::big : std::endian::little);
        }
    }

private:
    std::filesystem::path name_;
    TiffPage page_;
    std::ifstream file_;
};

/// The stack is described once, on its first page.
TiffPage without_description(TiffPage page) {
    std::any_cast<Tags&>(page.facts.metadata.for_tiff).lists.clear();
    return page;
}

}  // namespace

std::size_t imagej_image_count(const ImageFacts& page) {
    constexpr std::string_view key = "\nimages=";
    const std::string text = tags_of(page)->bytes(TIFFTAG_IMAGEDESCRIPTION);
    const std::size_t place = text.find(key);
    std::size_t count = 1;
    if (tags_of(page)->is_from_imagej() && place != std::string::npos)
        std::from_chars(text.data() + place + key.size(), text.data() + text.size(), count);
    return count;
}

std::vector<TiffPage> imagej_slices(const TiffPage& first, const ImageSource& source) {
    const std::size_t count = imagej_image_count(first.facts);
    const std::uint64_t file_bytes = std::filesystem::file_size(source.path);
    const std::uint64_t held = (file_bytes - std::min(file_bytes, *first.slice)) / first.facts.row_bytes() /
                               first.facts.shape.height;
    if (held < count) {
        fail_to(
            "read", source.name,
            fmt::format("its ImageJ description promises {} images, and it has room for {}", count, held));
    }
    if (count > max_slices)
        fail_to("use", source.name, fmt::format("its {} images are over the limit of {}", count, max_slices));
    std::vector<TiffPage> pages(count, without_description(first));
    pages.front() = first;
    for (std::size_t i = 0; i < count; ++i)
        pages[i].slice = *first.slice + i * first.facts.row_bytes() * first.facts.shape.height;
    return pages;
}

std::unique_ptr<Decoder> slice_decoder(const ImageSource& source, const TiffPage& page) {
    return std::make_unique<SliceDecoder>(source, page);
}

}  // namespace clarion::io::tiff
