#include "io/image/tiff/codec.hpp"

namespace clarion::io::tiff {

extern "C" const void* clarion_module() {
    static constexpr TiffCodecs codecs{read_pages, slice_decoder, encoder};
    return &codecs;
}

}  // namespace clarion::io::tiff
