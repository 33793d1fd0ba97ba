#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "base/text.hpp"
#include "io/image/byte_order.hpp"
#include "io/image/damage.hpp"
#include "io/image/vips/codec.hpp"
#include "io/image/vips/fields.hpp"

namespace clarion::io {

namespace {

/// The text of a header, or of a plain file's samples.
class NetpbmText {
public:
    NetpbmText(InputFile& file, std::uint64_t offset) : file_(file), offset_(offset) {}

    [[nodiscard]] std::uint64_t offset() const { return offset_; }

    template <class Number>
    Number number(Number least, Number most, std::size_t longest = 64) {
        skip_blanks_and_comments();
        std::string word;
        for (; word.size() < longest && next() >= 0 && next() != '#' && !g_ascii_isspace(next()); ++offset_)
            word += static_cast<char>(next());
        if (word.empty()) fail_as_damaged(file_.name(), "it ends too soon");
        const auto value = base::whole_text_as<Number>(word);
        if (value && *value >= least && *value <= most) return *value;
        fail_as_damaged(file_.name(), fmt::format("expected a number from {} to {} at byte {}", least, most,
                                                  offset_ - word.size()));
    }

private:
    int next() { return file_.byte_at(offset_); }

    void skip_blanks_and_comments() {
        for (bool in_comment = false; next() >= 0; ++offset_) {
            in_comment = next() == '#' || (in_comment && next() != '\n' && next() != '\r');
            if (!in_comment && !g_ascii_isspace(next())) return;
        }
    }

    InputFile& file_;
    std::uint64_t offset_;
};

class NetpbmDecoder final : public VipsRows {
public:
    explicit NetpbmDecoder(InputFile& file) : file_(file), kind_(static_cast<char>(file.byte_at(1))) {
        constexpr int longest_side = 10'000'000;  // libvips' limit.
        NetpbmText text(file, 2);
        const int width = text.number(1, longest_side);
        const int height = text.number(1, longest_side);
        const double scale = is_one_of("fF") ? text.number(-1e38, 1e38) : 0;
        if (is_one_of("2356")) white_ = text.number(1, 65'535);
        if (scale < 0) order_ = std::endian::little;
        start_ = next_text_ = text.offset() + (is_one_of("123") ? 0 : 1);

        const VipsBandFormat format = is_one_of("fF") ? VIPS_FORMAT_FLOAT
                                      : white_ > 255  ? VIPS_FORMAT_USHORT
                                                      : VIPS_FORMAT_UCHAR;
        vips_image_init_fields(header_.get_image(), width, height, is_one_of("36F") ? 3 : 1, format,
                               VIPS_CODING_NONE, VIPS_INTERPRETATION_MULTIBAND, 1, 1);
        header_.set(VIPS_META_LOADER, "netpbm");
        if (white_ != 255 && white_ != 65'535) header_.set(white_field, white_);
        if (scale != 0) header_.set(pfm_scale_field, std::abs(scale));
        const std::uint64_t stored_row = kind_ == '4' ? (width + 7) / 8 : row_bytes(header_);
        if (!is_one_of("123") && is_netpbm(file.text_at(start_ + stored_row * height, 3)))
            fail_to("use", file.name(),
                    "it has several images, and all but the first would be lost; split it");
    }

    [[nodiscard]] const vips::VImage& header() const override { return header_; }

    void read(std::size_t top, RawRows<std::byte> rows) override {
        for (std::size_t y = 0; y < rows.count; ++y) {
            const std::span row(rows.row(y), row_bytes(header_));
            if (is_one_of("123")) {
                read_plain(top + y, row);
            } else if (kind_ == '4') {
                read_bits(top + y, row);
            } else {
                read_stored(is_one_of("fF") ? header_.height() - 1 - (top + y) : top + y, row);
                reorder_bytes(row, sample_bytes(header_), order_);
            }
        }
    }

private:
    [[nodiscard]] bool is_one_of(std::string_view kinds) const {
        return kinds.find(kind_) != std::string_view::npos;
    }

    void read_stored(std::size_t y, std::span<std::byte> row) {
        // The size comes first, so that a file that is cut short fails before the work.
        if (y == 0 && file_.size() < start_ + row.size() * header_.height())
            fail_as_damaged(file_.name(), "it ends too soon");
        if (file_.read(start_ + y * row.size(), {reinterpret_cast<char*>(row.data()), row.size()}) <
            row.size())
            fail_as_damaged(file_.name(), "it ends too soon");
    }

    void read_bits(std::size_t y, std::span<std::byte> row) {
        std::vector<std::byte> bits((row.size() + 7) / 8);
        read_stored(y, bits);
        for (std::size_t x = 0; x < row.size(); ++x)
            row[x] = (bits[x / 8] << x % 8 & std::byte{0x80}) == std::byte{0} ? std::byte{255} : std::byte{0};
    }

    void read_plain(std::size_t y, std::span<std::byte> row) {
        if (y < next_row_) {
            next_row_ = 0;
            next_text_ = start_;
        }
        NetpbmText text(file_, next_text_);
        const std::size_t size = sample_bytes(header_);
        for (; next_row_ <= y; ++next_row_) {
            for (std::size_t i = 0; i < row.size(); i += size) {
                // A bitmap's digits need no blanks between them, and 1 is black.
                const auto sample = static_cast<std::uint16_t>(kind_ == '1' ? 255 - 255 * text.number(0, 1, 1)
                                                                            : text.number(0, white_));
                if (size == 1) {
                    row[i] = static_cast<std::byte>(sample);
                } else {
                    std::memcpy(&row[i], &sample, size);
                }
            }
        }
        next_text_ = text.offset();
    }

    InputFile& file_;
    char kind_;  // What follows the P.
    vips::VImage header_{vips_image_new()};
    int white_ = 255;
    std::endian order_ = std::endian::big;
    std::uint64_t start_ = 0;
    std::uint64_t next_text_ = 0;
    std::size_t next_row_ = 0;
};

std::string netpbm_header(const vips::VImage& image) {
    const bool is_grey = image.bands() == 1;
    if (image.format() == VIPS_FORMAT_FLOAT) {
        // Its sign says that the samples are little-endian.
        const double scale = has_field(image, pfm_scale_field) ? -image.get_double(pfm_scale_field) : -1;
        return fmt::format("P{}\n{} {}\n{}\n", is_grey ? 'f' : 'F', image.width(), image.height(),
                           scale == -1 ? "-1.0" : fmt::format("{}", scale));
    }
    const int white = has_field(image, white_field) ? image.get_int(white_field)
                      : sample_bytes(image) == 1    ? 255
                                                    : 65'535;
    return fmt::format("P{}\n{} {}\n{}\n", is_grey ? 5 : 6, image.width(), image.height(), white);
}

class NetpbmEncoder final : public Encoder {
public:
    NetpbmEncoder(const vips::VImage& header, Destination destination)
        : destination_(std::move(destination)),
          text_(netpbm_header(header)),
          sample_bytes_(sample_bytes(header)),
          row_bytes_(row_bytes(header)),
          rows_left_(header.height()) {}

    void write(std::vector<std::byte> rows) override {
        if (!file_.is_open()) {
            file_.open(destination_.path, std::ios::binary);
            file_ << text_;
        }
        const bool is_bottom_up = destination_.format == ImageFormat::pfm;
        reorder_bytes(rows, sample_bytes_, is_bottom_up ? std::endian::little : std::endian::big);
        for (std::size_t offset = 0; offset < rows.size() && file_; offset += row_bytes_) {
            if (is_bottom_up)
                file_.seekp(static_cast<std::streamoff>(text_.size() + --rows_left_ * row_bytes_));
            file_.write(reinterpret_cast<const char*>(&rows[offset]),
                        static_cast<std::streamsize>(row_bytes_));
        }
        check();
    }

    std::vector<std::string> finish() override {
        file_.close();
        check();
        return {};
    }

private:
    void check() const {
        if (!file_) fail_to("write", destination_.name);
    }

    Destination destination_;
    std::string text_;
    std::size_t sample_bytes_;
    std::size_t row_bytes_;
    std::size_t rows_left_;
    std::ofstream file_;
};

}  // namespace

bool is_netpbm(std::string_view start) {
    return start.size() >= 3 && start[0] == 'P' &&
           std::string_view("123456fF").find(start[1]) != std::string_view::npos &&
           (g_ascii_isspace(start[2]) || start[2] == '#');
}

std::unique_ptr<VipsRows> netpbm_decoder(InputFile& file) {
    return std::make_unique<NetpbmDecoder>(file);
}

std::unique_ptr<Encoder> netpbm_encoder(const vips::VImage& header, const Destination& destination) {
    return std::make_unique<NetpbmEncoder>(header, destination);
}

}  // namespace clarion::io
