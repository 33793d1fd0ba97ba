#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfStdIO.h>
#include <half.h>

#include <cstring>
#include <fstream>

#include "io/image/damage.hpp"
#include "io/image/exr/channels.hpp"

namespace clarion::io::exr {

namespace {

/// Over interleaved samples of four bytes, from row `top` of the part on. OpenEXR converts channels that it
/// reads, so `as_stored` is for writing: each half then lies at the start of its four bytes.
Imf::FrameBuffer frame_over(RawRows<std::byte> rows, const Imf::Header& header, std::size_t top,
                            bool as_stored) {
    constexpr std::size_t sample_bytes = 4;
    const Imath::Box2i& window = header.dataWindow();
    const Imath::V2i origin(window.min.x, window.min.y + static_cast<int>(top));
    const std::vector<std::string> bands = bands_of(header);
    Imf::FrameBuffer frame;
    for (std::size_t band = 0; band < bands.size(); ++band) {
        const Imf::PixelType stored = header.channels()[bands[band]].type;
        frame.insert(bands[band], Imf::Slice::Make(stored == Imf::HALF && !as_stored ? Imf::FLOAT : stored,
                                                   rows.first + band * sample_bytes, origin,
                                                   window.size().x + 1, static_cast<std::int64_t>(rows.count),
                                                   bands.size() * sample_bytes, rows.stride));
    }
    return frame;
}

void round_to_halves(std::span<std::byte> rows, const Imf::Header& header) {
    const std::vector<std::string> bands = bands_of(header);
    for (std::size_t band = 0; band < bands.size(); ++band) {
        if (header.channels()[bands[band]].type != Imf::HALF) continue;
        for (std::size_t at = band * sizeof(float); at < rows.size(); at += bands.size() * sizeof(float)) {
            float sample = 0;
            std::memcpy(&sample, &rows[at], sizeof sample);
            const std::uint16_t bits = Imath::half(sample).bits();
            std::memcpy(&rows[at], &bits, sizeof bits);
        }
    }
}

class PartDecoder final : public Decoder {
public:
    PartDecoder(std::shared_ptr<Imf::MultiPartInputFile> file, int part, std::filesystem::path name)
        : file_(std::move(file)),
          part_(part),
          name_(std::move(name)),
          facts_(facts_of_part(file_->header(part), name_)) {}

    [[nodiscard]] const ImageFacts& facts() const override { return facts_; }

    void read(std::size_t top, RawRows<std::byte> rows) override {
        try {
            Imf::InputPart part(*file_, part_);
            part.setFrameBuffer(frame_over(rows, part.header(), top, false));
            const int first = part.header().dataWindow().min.y + static_cast<int>(top);
            part.readPixels(first, first + static_cast<int>(rows.count) - 1);
        } catch (const Iex::BaseExc& error) {
            fail_to_decode(name_, "OpenEXR", error.what());
        }
    }

private:
    std::shared_ptr<Imf::MultiPartInputFile> file_;
    int part_;
    std::filesystem::path name_;
    ImageFacts facts_;
};

class ExrEncoder final : public Encoder {
public:
    ExrEncoder(std::span<const ImageFacts> pages, Destination destination)
        : pages_(pages), destination_(std::move(destination)) {}

    void write(std::vector<std::byte> rows) override {
        try {
            if (!file_) start();
            const ImageFacts& page = pages_[page_];
            const std::size_t count = rows.size() / page.row_bytes();
            Imf::OutputPart part(*file_, static_cast<int>(page_));
            round_to_halves(rows, part.header());
            part.setFrameBuffer(
                frame_over({rows.data(), count, page.row_bytes()}, part.header(), row_, true));
            part.writePixels(static_cast<int>(count));
            row_ = (row_ + count) % page.shape.height;
            if (row_ == 0) ++page_;
        } catch (const Iex::BaseExc& error) {
            fail_to("write", destination_.name, error.what());
        }
    }

    std::vector<std::string> finish() override {
        file_.reset();
        bytes_.close();
        if (!bytes_) fail_to("write", destination_.name);
        return {};
    }

private:
    void start() {
        std::vector<Imf::Header> headers;
        for (const ImageFacts& page : pages_) headers.push_back(header_for(page));
        bytes_.open(destination_.path, std::ios::binary);
        file_.emplace(stream_, headers.data(), static_cast<int>(headers.size()));
    }

    std::span<const ImageFacts> pages_;
    Destination destination_;
    std::ofstream bytes_;  // Ours, since OpenEXR completes the file in a destructor and hides any failure.
    Imf::StdOFStream stream_{bytes_, destination_.name.c_str()};
    std::optional<Imf::MultiPartOutputFile> file_;
    std::size_t page_ = 0;
    std::size_t row_ = 0;
};

std::vector<std::unique_ptr<Decoder>> open_parts(const ImageSource& source) {
    try {
        const auto file = std::make_shared<Imf::MultiPartInputFile>(source.path.c_str());
        std::vector<std::unique_ptr<Decoder>> parts(file->parts());
        for (int part = 0; part < file->parts(); ++part)
            parts[part] = std::make_unique<PartDecoder>(file, part, source.name);
        return parts;
    } catch (const Iex::BaseExc& error) {
        fail_to_decode(source.name, "OpenEXR", error.what());
    }
}

std::unique_ptr<Encoder> create_file(std::span<const ImageFacts> pages, const Destination& destination) {
    return std::make_unique<ExrEncoder>(pages, destination);
}

}  // namespace

extern "C" const void* clarion_module() {
    static constexpr ExrCodecs codecs{open_parts, create_file};
    return &codecs;
}

}  // namespace clarion::io::exr
