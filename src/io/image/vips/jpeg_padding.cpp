#include "io/image/vips/jpeg_padding.hpp"

namespace clarion::io {

namespace {

/// Where the next marker starts. Within a scan, 0xff is followed by 0 or by a restart's number.
std::uint64_t end_of_scan(InputFile& file, std::uint64_t offset) {
    for (; file.byte_at(offset) >= 0; ++offset) {
        if (file.byte_at(offset) != 0xff) continue;
        if (const int next = file.byte_at(offset + 1); next != 0 && (next < 0xd0 || next > 0xd7)) break;
    }
    return offset;
}

}  // namespace

void cover_jpeg_padding(InputFile& file) {
    // More than this of anything but zeros is the rest of a damaged segment.
    constexpr std::uint64_t most_stray_bytes = 32;
    constexpr int start_of_progressive_frame = 0xc2;
    constexpr int end_of_image = 0xd9;
    constexpr int start_of_scan = 0xda;
    if (file.text_at(0, 2) != "\xff\xd8") return;
    bool has_more_scans = false;
    for (std::uint64_t offset = 2;;) {
        const std::uint64_t start = offset;
        std::uint64_t strays = 0;
        for (; file.byte_at(offset) != 0xff; ++offset) {
            if (file.byte_at(offset) < 0) return;
            if (file.byte_at(offset) != 0 && ++strays > most_stray_bytes) return;
        }
        if (offset > start) file.cover(start, offset - start, 0xff);
        while (file.byte_at(offset) == 0xff) ++offset;
        const int marker = file.byte_at(offset);
        if (marker <= 0 || marker == end_of_image || (marker == start_of_scan && !has_more_scans)) return;
        has_more_scans = has_more_scans || marker == start_of_progressive_frame;
        offset += 1 + file.number_at(offset + 1, 2);
        if (marker == start_of_scan) offset = end_of_scan(file, offset);
    }
}

}  // namespace clarion::io
