#include "checks/order/tracker.hpp"

#include <bit>
#include <cstring>
#include <span>

namespace clarion::checks::order {

namespace {

using Header = __clarion_footprint;

constexpr std::size_t word_bits = 32;
constexpr std::size_t most_trackers = 32;
constexpr std::size_t most_words = std::size_t{1} << 26U;

std::atomic<std::size_t> trackers_in_use = 0;
std::atomic<std::size_t> words_in_use = 0;

std::size_t words_per_bitmap(const Header& header) {
    return (std::size_t{header.size[0]} * header.size[1] * header.size[2] + word_bits - 1) / word_bits;
}

/// Without bitmaps. Its sizes are 0 for an argument that cannot have any.
Header header_for(const Argument& argument, const instrumented::Launch& launch) {
    const Layout& layout = argument.layout;
    std::array<std::size_t, 3> size = layout.pixels;
    Header header{};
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

ByteSet bytes_marked(std::span<const uint> bitmap, uint granule_bits, const Layout& layout) {
    ByteSet bytes;
    const Extent whole = layout.extent;
    for (std::size_t first = 0, end = 0; (first = find_bit(bitmap, end, true)) < bitmap.size() * word_bits;) {
        end = find_bit(bitmap, first, false);
        if (layout.pixel_size != 0) {
            layout.append_pixels(bytes, first, end - first);
        } else {
            bytes.append({whole.begin + (first << granule_bits),
                          std::min(whole.end, whole.begin + (end << granule_bits))});
        }
    }
    return bytes;
}

}  // namespace

Tracker::Tracker(const instrumented::Launch& launch, std::vector<Argument> arguments)
    : arguments_(std::move(arguments)) {
    std::vector<Header> headers(launch.arguments.size());
    word_count_ = std::span(headers).size_bytes() / sizeof(uint);
    for (const Argument& argument : arguments_) {
        Header& header = headers[argument.position] = header_for(argument, launch);
        for (unsigned kind = 0; kind < __CLARION_KINDS && header.size[0] != 0; ++kind) {
            if ((argument.use.possible & bit_of(Kind{kind})) == 0) continue;
            header.bitmaps[kind] = static_cast<uint>(word_count_);
            word_count_ += words_per_bitmap(header);
        }
    }
    if (word_count_ > UINT32_MAX) throw instrumented::Uncheckable("its arguments are too large to track");
    std::vector<uint> words(word_count_);
    std::memcpy(words.data(), headers.data(), std::span(headers).size_bytes());
    buffer_ = launch.context->buffer(std::span(words).size_bytes(), words.data());
    ++trackers_in_use;
    words_in_use += word_count_;
}

Tracker::~Tracker() {
    --trackers_in_use;
    words_in_use -= word_count_;
}

std::vector<Argument> Tracker::read(const instrumented::Launch& launch) const {
    std::vector<uint> words(word_count_);
    launch.context->read(launch.device, buffer(), 0, std::span(words).size_bytes(), words.data());
    std::vector<Argument> arguments = arguments_;
    for (Argument& argument : arguments) {
        Header header{};
        std::memcpy(&header, &words[argument.position * sizeof header / sizeof(uint)], sizeof header);
        Footprint& footprint = argument.footprint;
        if (header.size[0] == 0) footprint = estimate(argument.use, argument.layout.extent);
        for (const Kind kind : {Kind::write, Kind::atomic_write, Kind::read, Kind::atomic_read}) {
            const std::size_t first = header.bitmaps[static_cast<unsigned>(kind)];
            // What no check guards, such as inline assembly, can write over the headers.
            if (first == 0 || first + words_per_bitmap(header) > words.size()) continue;
            ByteSet bytes = bytes_marked(std::span(words).subspan(first, words_per_bitmap(header)),
                                         header.granule_bits, argument.layout);
            if (!bytes.empty()) footprint.push_back({kind, Touch::Share::all, std::move(bytes)});
        }
        add_touches(footprint, static_cast<Kinds>(header.unplaced), Touch::Share::some,
                    argument.layout.extent);
    }
    return arguments;
}

bool Tracker::are_too_many() {
    return trackers_in_use > most_trackers || words_in_use > most_words;
}

}  // namespace clarion::checks::order
