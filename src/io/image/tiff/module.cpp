#include "io/image/tiff/codec.hpp"

namespace clarion::io {

namespace {

class Libtiff final : public TiffCodecs {
public:
    [[nodiscard]] std::vector<TiffPage> pages(const ImageSource& source) const override {
        return tiff::read_pages(source);
    }

    [[nodiscard]] std::unique_ptr<Decoder> open_slice(const ImageSource& source,
                                                      const TiffPage& page) const override {
        return tiff::slice_decoder(source, page);
    }

    [[nodiscard]] std::unique_ptr<Encoder> create(std::span<const ImageFacts> pages,
                                                  const Destination& destination) const override {
        return tiff::encoder(pages, destination);
    }
};

}  // namespace

extern "C" const void* clarion_module() {
    static const Libtiff codecs;
    return static_cast<const TiffCodecs*>(&codecs);
}

}  // namespace clarion::io
