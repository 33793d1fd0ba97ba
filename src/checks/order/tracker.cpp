#include "checks/order/tracker.hpp"

#include <bit>
#include <cstring>
#include <span>

namespace clarion::checks::order {

namespace {

using Header = __clarion_footprint;

constexpr std::size_t word_bits = 32;
constexpr std::size_t page_words = __CLARION_PAGE_WORDS;
constexpr std::size_t header_words = sizeof(Header) / sizeof(uint);

std::size_t words_per_bitmap(const Header& header) {
    return (std::size_t{header.size[0]} * header.size[1] * header.size[2] + word_bits - 1) / word_bits;
}

/// Without bitmaps. Its sizes are 0 for an argument that cannot have any.
Header header_for(const Argument& argument, const instrumented::Launch& launch) {
    const Layout& layout = argument.layout;
    std::array<std::size_t, 3> size = layout.pixels;
    Header header{.first_page = UINT32_MAX};
    if (layout.pixel_size == 0) {
        const std::size_t granule = launch.facts->arguments[argument.position].granule |
                                    launch.recipe->aliasing().global_granule |
                                    instrumented::Region(launch.arguments[argument.position]).pointer_offset;
        header.granule_bits = static_cast<uint>(std::countr_zero(granule));
        size = {((layout.extent.end - layout.extent.begin - 1) >> header.granule_bits) + 1, 1, 1};
    }
    if (argument.use.is_trackable && size[0] * size[1] * size[2] <= UINT32_MAX)
        std::ranges::transform(size, header.size,
                               [](std::size_t length) { return static_cast<uint>(length); });
    return header;
}

/// The number of the first bit from `from` on that has that value, or else of the bitmap's end.
std::size_t find_bit(std::span<const uint> bitmap, std::size_t from, bool value) {
    const uint unwanted = value ? 0U : ~0U;
    uint mask = ~0U << from % word_bits;
    for (std::size_t word = from / word_bits; word < bitmap.size(); ++word, mask = ~0U) {
        if (const uint found = (bitmap[word] ^ unwanted) & mask)
            return word * word_bits + std::countr_zero(found);
    }
    return bitmap.size() * word_bits;
}

/// `skipped` bits lie before this part of the bitmap.
ByteSet bytes_marked(std::span<const uint> bitmap, std::size_t skipped, uint granule_bits,
                     const Layout& layout) {
    ByteSet bytes;
    const auto byte_at = [&](std::size_t bit) {
        return std::min(layout.extent.end, layout.extent.begin + ((skipped + bit) << granule_bits));
    };
    for (std::size_t first = 0, end = 0; (first = find_bit(bitmap, end, true)) < bitmap.size() * word_bits;) {
        end = find_bit(bitmap, first, false);
        if (layout.pixel_size != 0) {
            layout.append_pixels(bytes, skipped + first, end - first);
        } else {
            bytes.append({byte_at(first), byte_at(end)});
        }
    }
    return bytes;
}

Footprint take_footprint(ZeroedWords& words, const Header& header, const Layout& layout) {
    Footprint footprint;
    const std::size_t first = header.first_page * page_words;
    const std::size_t end = std::min(header.end_page * page_words, words_per_bitmap(header));
    for (const Kind kind : {Kind::write, Kind::atomic_write, Kind::read, Kind::atomic_read}) {
        const std::size_t bitmap = header.bitmaps[static_cast<unsigned>(kind)];
        if (bitmap == 0 || first >= end) continue;
        ByteSet bytes = bytes_marked(words.take(bitmap + first, end - first), first * word_bits,
                                     header.granule_bits, layout);
        if (!bytes.empty()) footprint.push_back({kind, Touch::Share::all, std::move(bytes)});
    }
    add_touches(footprint, static_cast<Kinds>(header.unplaced), Touch::Share::some, layout.extent);
    return footprint;
}

}  // namespace

Tracker::Tracker(const instrumented::Launch& launch, std::vector<Argument> arguments)
    : arguments_(std::move(arguments)), header_count_(launch.arguments.size()) {
    std::vector<uint> head(header_count_ * header_words);
    std::size_t count = head.size();
    for (const Argument& argument : arguments_) {
        Header header = header_for(argument, launch);
        for (unsigned kind = 0; kind < __CLARION_KINDS && header.size[0] != 0; ++kind) {
            if ((argument.use.possible & bit_of(Kind{kind})) == 0) continue;
            count = (count + 3) / 4 * 4;  // It is then cleared with a longer pattern.
            header.bitmaps[kind] = static_cast<uint>(count);
            count += words_per_bitmap(header);
        }
        std::memcpy(&head[argument.position * header_words], &header, sizeof header);
    }
    if (count > UINT32_MAX) throw instrumented::Uncheckable("its arguments are too large to track");
    words_.emplace(launch, count, std::move(head));
}

const std::vector<Argument>& Tracker::read() {
    const std::vector<uint> head = words_->take(0, header_count_ * header_words);
    for (Argument& argument : arguments_) {
        Header header{};
        std::memcpy(&header, &head[argument.position * header_words], sizeof header);
        argument.footprint = header.size[0] != 0 ? take_footprint(*words_, header, argument.layout)
                                                 : estimate(argument.use, argument.layout.extent);
    }
    words_->give_back();
    return arguments_;
}

}  // namespace clarion::checks::order
