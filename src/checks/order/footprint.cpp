#include "checks/order/footprint.hpp"

#include <fmt/core.h>

#include "intercept/query.hpp"

namespace clarion::checks::order {

using Share = Touch::Share;

std::optional<Conflict> find_conflict(const Footprint& first, const Footprint& second) {
    const auto is_caught_by = [](const Touch& vague, const Touch& exact) {
        return vague.share == Share::some && exact.share == Share::all && exact.bytes.includes(vague.bytes);
    };
    std::optional<Conflict> found;
    for (const Touch& one : first) {
        for (const Touch& other : second) {
            if (!can_conflict(bit_of(one.kind), bit_of(other.kind))) continue;
            const std::optional<Extent> bytes = one.bytes.first_common(other.bytes);
            if (!bytes) continue;
            const bool is_placed = one.share == Share::all && other.share == Share::all;
            found = {one.kind, other.kind, *bytes,
                     is_placed || is_caught_by(one, other) || is_caught_by(other, one), is_placed};
            if (found->is_certain) return found;
        }
    }
    return found;
}

bool covers(const Footprint& later, const Footprint& earlier) {
    return std::ranges::all_of(earlier, [&](const Touch& old) {
        return std::ranges::any_of(later, [&](const Touch& touch) {
            if (touch.kind != old.kind && touch.kind != Kind::write) return false;
            if (touch.share != Share::all && (touch.share != old.share || !old.bytes.includes(touch.bytes)))
                return false;
            return touch.bytes.includes(old.bytes);
        });
    });
}

void add_touches(Footprint& footprint, Kinds kinds, Share share, Extent bytes) {
    for (const Kind kind : {Kind::write, Kind::atomic_write, Kind::read, Kind::atomic_read}) {
        if ((kinds & bit_of(kind)) != 0) footprint.push_back({kind, share, ByteSet(bytes)});
    }
}

Footprint estimate(ArgumentUse use, Extent bytes) {
    Footprint footprint;
    add_touches(footprint, use.written_out, Share::some, bytes);
    add_touches(footprint, use.possible & ~use.written_out, Share::perhaps_none, bytes);
    return footprint;
}

const char* verb_of(Kind kind) {
    constexpr std::array verbs{"reads", "writes", "atomically reads", "atomically writes"};
    return verbs.at(static_cast<std::size_t>(kind));
}

Layout::Layout(const intercept::Object& object) : storage_(&object) {
    if (object.type == intercept::ObjectType::svm) {
        extent = {0, static_cast<const intercept::SvmAllocation&>(object).size};
        return;
    }
    const auto& memory = static_cast<const intercept::Memory&>(object);
    if (memory.root) storage_ = memory.root.get();
    extent = memory.extent();
    if (!memory.is_image()) return;
    pixels = memory.pixels;
    pixel_size = memory.pixel_size;
    if (memory.root && memory.root->is_buffer() && pixels[1] > 1)
        row_pitch = intercept::ask<std::size_t>(intercept::driver.clGetImageInfo,
                                                static_cast<cl_mem>(memory.handle), CL_IMAGE_ROW_PITCH);
    row_pitch = std::max(row_pitch, pixels[0] * pixel_size);
    extent.end = extent.begin + (pixels[1] * pixels[2] - 1) * row_pitch + pixels[0] * pixel_size;
}

ByteSet Layout::bytes_of(const intercept::MemoryUse& given) const {
    intercept::MemoryUse use = given;
    if (use.shape == intercept::MemoryUse::Shape::pixels) {
        use.origin[0] *= pixel_size;
        use.region[0] *= pixel_size;
        use.row_pitch = row_pitch;
        use.slice_pitch = row_pitch * pixels[1];
    }
    ByteSet bytes;
    use.for_each_row([&](Extent row) { bytes.append({extent.begin + row.begin, extent.begin + row.end}); });
    return bytes;
}

void Layout::append_pixels(ByteSet& bytes, std::size_t first, std::size_t count) const {
    for (const std::size_t end = first + count; first < end;) {
        const std::size_t x = first % pixels[0];
        const std::size_t length = std::min(end - first, pixels[0] - x);
        const std::size_t begin = extent.begin + first / pixels[0] * row_pitch + x * pixel_size;
        bytes.append({begin, begin + length * pixel_size});
        first += length;
    }
}

std::string Layout::part_with(const Conflict& conflict) const {
    const Extent bytes = conflict.bytes;
    if (!conflict.is_placed) return "part";
    if (pixel_size != 0) {
        const std::size_t row = bytes.begin / row_pitch;
        return fmt::format("pixel ({}, {}, {})", bytes.begin % row_pitch / pixel_size, row % pixels[1],
                           row / pixels[1]);
    }
    if (bytes.end - bytes.begin == 1) return fmt::format("byte {}", bytes.begin);
    return fmt::format("bytes {} to {}", bytes.begin, bytes.end - 1);
}

}  // namespace clarion::checks::order
