#include "io/image/vips/input_file.hpp"

#include <algorithm>

#include "io/image/damage.hpp"

namespace clarion::io {

/// A place in the file for libvips, through which no exception may pass: a failure gives -1.
struct InputFile::Cursor {
    InputFile& file;
    gint64 offset = 0;

    static gint64 read(VipsSourceCustom* /*source*/, char* bytes, gint64 count, Cursor* self) noexcept {
        try {
            const auto filled = static_cast<gint64>(self->file.read(self->offset, std::span(bytes, count)));
            self->offset += filled;
            return filled;
        } catch (...) {
            self->file.source_failure_ = std::current_exception();
            return -1;
        }
    }

    static gint64 seek(VipsSourceCustom* /*source*/, gint64 distance, int whence, Cursor* self) noexcept {
        try {
            const std::uint64_t base = whence == SEEK_END   ? self->file.size()
                                       : whence == SEEK_CUR ? self->offset
                                                            : 0;
            const auto target = static_cast<gint64>(base + distance);
            return target < 0 ? -1 : self->offset = target;
        } catch (...) {
            self->file.source_failure_ = std::current_exception();
            return -1;
        }
    }
};

InputFile::InputFile(ImageSource source) : source_(std::move(source)), stream_(path(), std::ios::binary) {
    if (!stream_) fail_to("read", name());
}

std::size_t InputFile::read(std::uint64_t offset, std::span<char> bytes) {
    stream_.clear();
    stream_.seekg(static_cast<std::streamoff>(offset));
    const std::size_t filled =
        stream_.read(bytes.data(), static_cast<std::streamsize>(bytes.size())).gcount();
    if (stream_.bad()) fail_to("read", name());
    auto cover = std::ranges::upper_bound(covers_, offset, {}, &Cover::end);
    for (; cover != covers_.end() && cover->begin < offset + filled; ++cover) {
        std::fill(bytes.data() + (std::max(cover->begin, offset) - offset),
                  bytes.data() + (std::min(cover->end, offset + filled) - offset), cover->value);
    }
    return filled;
}

std::string InputFile::text_at(std::uint64_t offset, std::size_t count) {
    std::string text(count, '\0');
    text.resize(read(offset, text));
    return text;
}

int InputFile::byte_at(std::uint64_t offset) {
    constexpr std::size_t block_bytes = 65'536;
    if (offset - block_offset_ >= block_.size()) {
        block_ = text_at(offset, block_bytes);
        block_offset_ = offset;
        if (block_.empty()) return -1;
    }
    return static_cast<unsigned char>(block_[offset - block_offset_]);
}

std::uint64_t InputFile::number_at(std::uint64_t offset, std::uint64_t size) {
    std::uint64_t number = 0;
    for (std::uint64_t i = 0; i < size; ++i) number = number << 8U | std::max(byte_at(offset + i), 0);
    return number;
}

void InputFile::cover(std::uint64_t offset, std::uint64_t count, unsigned char value) {
    covers_.insert(std::ranges::upper_bound(covers_, offset, {}, &Cover::end),
                   {offset, offset + count, value});
    block_.clear();
}

vips::VSource InputFile::source() {
    // Some loaders need the name.
    if (covers_.empty()) return vips::VSource::new_from_file(path().c_str());
    VipsSourceCustom* source = vips_source_custom_new();
    auto* cursor = new Cursor{*this};
    g_object_set_data_full(G_OBJECT(source), "cursor", cursor,
                           [](gpointer data) { delete static_cast<Cursor*>(data); });
    g_signal_connect(source, "read", G_CALLBACK(Cursor::read), cursor);
    g_signal_connect(source, "seek", G_CALLBACK(Cursor::seek), cursor);
    return vips::VSource(VIPS_SOURCE(source));
}

void InputFile::rethrow_source_failure() const {
    if (source_failure_) std::rethrow_exception(source_failure_);
}

}  // namespace clarion::io
