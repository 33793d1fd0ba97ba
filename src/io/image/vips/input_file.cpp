#include "io/image/vips/input_file.hpp"

#include <algorithm>

#include "io/image/vips/faults.hpp"

namespace clarion::io {

namespace {

constexpr std::size_t input_block_bytes = 65'536;

gint64 read_for_vips(VipsSourceCustom* /*source*/, void* bytes, gint64 count, InputFile::Cursor* cursor) {
    return cursor->read(bytes, count);
}

gint64 seek_for_vips(VipsSourceCustom* /*source*/, gint64 distance, int whence, InputFile::Cursor* cursor) {
    return cursor->seek(distance, whence);
}

}  // namespace

std::int64_t InputFile::Cursor::read(void* bytes, std::int64_t count) noexcept {
    try {
        const auto filled = static_cast<std::int64_t>(
            file.read(offset, {static_cast<char*>(bytes), static_cast<std::size_t>(count)}));
        offset += filled;
        return filled;
    } catch (...) {
        file.source_failure_ = std::current_exception();
        return -1;
    }
}

std::int64_t InputFile::Cursor::seek(std::int64_t distance, int whence) noexcept {
    try {
        const std::uint64_t base = whence == SEEK_END ? file.size() : whence == SEEK_CUR ? offset : 0;
        const auto target = static_cast<std::int64_t>(base + distance);
        return target < 0 ? -1 : offset = target;
    } catch (...) {
        file.source_failure_ = std::current_exception();
        return -1;
    }
}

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
    if (offset - block_offset_ >= block_.size()) {
        block_ = text_at(offset, input_block_bytes);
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
    g_signal_connect(source, "read", G_CALLBACK(read_for_vips), cursor);
    g_signal_connect(source, "seek", G_CALLBACK(seek_for_vips), cursor);
    return vips::VSource(VIPS_SOURCE(source));
}

void InputFile::rethrow_source_failure() const {
    if (source_failure_) std::rethrow_exception(source_failure_);
}

}  // namespace clarion::io
