#include "intercept/ranges.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "intercept/registry.hpp"
#include "intercept/wording.hpp"

namespace clarion::intercept {

namespace {

constexpr std::size_t huge = std::numeric_limits<std::size_t>::max();

// Both stop at the largest size: a negative offset must not wrap round into the buffer.
std::size_t plus(std::size_t a, std::size_t b) {
    return a > huge - b ? huge : a + b;
}

std::size_t times(std::size_t a, std::size_t b) {
    return b != 0 && a > huge / b ? huge : a * b;
}

/// The names of the parameters that place a transfer in one of its memory objects.
struct Side {
    std::string_view memory;
    std::string_view offset;
    std::string_view origin;
    std::string_view row_pitch;
    std::string_view slice_pitch;
};

constexpr std::array sides{
    Side{"buffer", "offset", "buffer_origin", "buffer_row_pitch", "buffer_slice_pitch"},
    Side{"src_buffer", "src_offset", "src_origin", "src_row_pitch", "src_slice_pitch"},
    Side{"dst_buffer", "dst_offset", "dst_origin", "dst_row_pitch", "dst_slice_pitch"},
    Side{"image", "", "origin"},
    Side{"src_image", "", "src_origin"},
    Side{"dst_image", "", "dst_origin"},
};

std::string describe_end(std::size_t end) {
    return end == huge ? "overflows size_t" : fmt::format("ends at byte {}", end);
}

std::string overrun_of_span(const Call& call, const Side& side, const Memory& buffer) {
    const std::size_t offset = call.get(side.offset);
    const std::size_t size = transferred_bytes(call);
    const std::size_t end = plus(offset, size);
    if (end <= buffer.size) return {};
    return fmt::format("{} {} plus {} {}", side.offset, offset, count_of(size, "byte"), describe_end(end));
}

/// Of a row and of a slice.
std::pair<std::size_t, std::size_t> pitches_of(const Call& call, const Side& side,
                                               const std::size_t* region) {
    const std::size_t row = call.get(side.row_pitch) != 0 ? call.get(side.row_pitch) : region[0];
    return {row, call.get(side.slice_pitch) != 0 ? call.get(side.slice_pitch) : times(row, region[1])};
}

std::string overrun_of_rectangle(const Call& call, const Side& side, const Memory& buffer) {
    const auto* origin = call.get<const std::size_t*>(side.origin);
    const auto* region = call.get<const std::size_t*>("region");
    if (origin == nullptr || region == nullptr || region[0] == 0 || region[1] == 0 || region[2] == 0)
        return {};
    const auto [row, slice] = pitches_of(call, side, region);
    const std::size_t end =
        plus(plus(times(plus(origin[2], region[2] - 1), slice), times(plus(origin[1], region[1] - 1), row)),
             plus(origin[0], region[0]));
    if (end <= buffer.size) return {};
    return fmt::format("region {} at {} {}, with row pitch {} and slice pitch {}, {}",
                       describe_sizes({region, 3}), side.origin, describe_sizes({origin, 3}), row, slice,
                       describe_end(end));
}

/// A mipmap's level follows the coordinates in an origin.
bool has_levels(const Memory& image) {
    cl_uint levels = 0;
    driver.clGetImageInfo(static_cast<cl_mem>(image.handle), CL_IMAGE_NUM_MIP_LEVELS, sizeof levels, &levels,
                          nullptr);
    return levels > 1;
}

std::string overrun_of_image(const Call& call, const Side& side, const Memory& image) {
    const auto* origin = call.get<const std::size_t*>(side.origin);
    const auto* region = call.get<const std::size_t*>("region");
    if (origin == nullptr || region == nullptr) return {};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (plus(origin[axis], region[axis]) <= image.pixels[axis] || has_levels(image)) continue;
        return fmt::format("region {} at {} {} is too long in dimension {}", describe_sizes({region, 3}),
                           side.origin, describe_sizes({origin, 3}), axis);
    }
    return {};
}

std::string overrun(const Call& call, const Side& side, const Memory& memory) {
    if (side.offset.empty()) return memory.is_image() ? overrun_of_image(call, side, memory) : "";
    if (!memory.is_buffer()) return {};
    return call.has(side.offset) ? overrun_of_span(call, side, memory)
                                 : overrun_of_rectangle(call, side, memory);
}

}  // namespace

Fault range_fault(const Call& call) {
    for (const Side& side : sides) {
        const Memory* memory = call.has(side.memory) ? call.object<Memory>(side.memory) : nullptr;
        if (memory == nullptr) continue;
        const std::string range = overrun(call, side, *memory);
        if (range.empty()) continue;
        return {.kind = "transfer-range",
                .title = fmt::format("transfer past the end of {}", with_article(memory->noun)),
                .cause = fmt::format("{}, but '{}' is {}", range, side.memory, describe_object(*memory)),
                .places = places_of(*memory)};
    }
    return {};
}

std::size_t transferred_bytes(const Call& call) {
    if (call.has("size")) return call.get("size");
    const auto* region = call.get<const std::size_t*>("region");
    if (region == nullptr) return 0;
    std::size_t element = 1;
    for (const auto& object : call.objects) {
        const auto* memory = dynamic_cast<const Memory*>(object.get());
        if (memory != nullptr && memory->is_image()) element = memory->pixel_size;
    }
    return times(times(region[0], region[1]), times(region[2], element));
}

void for_each_row(const Call& call, std::string_view buffer,
                  const std::function<void(const Extent&)>& visit) {
    const Side& side = *std::ranges::find(sides, buffer, &Side::memory);
    if (call.has(side.offset))
        return visit({call.get(side.offset), call.get(side.offset) + transferred_bytes(call)});
    const auto* origin = call.get<const std::size_t*>(side.origin);
    const auto* region = call.get<const std::size_t*>("region");
    const auto [row, slice] = pitches_of(call, side, region);
    for (std::size_t z = origin[2]; z < origin[2] + region[2]; ++z) {
        for (std::size_t y = origin[1]; y < origin[1] + region[1]; ++y) {
            const std::size_t begin = z * slice + y * row + origin[0];
            visit({begin, begin + region[0]});
        }
    }
}

}  // namespace clarion::intercept
