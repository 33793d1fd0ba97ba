#pragma once

// What a command does to a piece of memory. Bytes count from the start of its storage: the buffer or image
// that has no parent, or the SVM allocation.

#include "checks/order/argument_use.hpp"
#include "checks/order/byte_set.hpp"
#include "intercept/command.hpp"

namespace clarion::checks::order {

struct Touch {
    /// How many of its bytes the command touches.
    enum class Share { all, some, perhaps_none };

    Kind kind = Kind::read;
    Share share = Share::all;
    ByteSet bytes;
};

using Footprint = std::vector<Touch>;

struct Conflict {
    Kind first = Kind::read;
    Kind second = Kind::read;
    Extent bytes;
    bool is_certain = false;  ///< That there is one.
    bool is_placed = false;   ///< That it is at those bytes.
};

/// A certain one where there is any.
std::optional<Conflict> find_conflict(const Footprint& first, const Footprint& second);

/// Whether all that conflicts with `earlier` conflicts with `later` too, and as certainly.
bool covers(const Footprint& later, const Footprint& earlier);

/// Adds a touch of each of those kinds.
void add_touches(Footprint& footprint, Kinds kinds, Touch::Share share, Extent bytes);

/// For a launch that was not tracked. An access that is written out in the source is taken to happen.
Footprint estimate(ArgumentUse use, Extent bytes);

/// "reads", "atomically writes".
const char* verb_of(Kind kind);

/// Where an object lies in its storage. An image's own storage counts as rows without gaps.
struct Layout {
    explicit Layout(const intercept::Object& object);

    [[nodiscard]] const intercept::Object& storage() const { return *storage_; }
    [[nodiscard]] ByteSet bytes_of(const intercept::MemoryUse& given) const;

    /// Adds `count` pixels, from the one that has that number when they are counted row by row.
    void append_pixels(ByteSet& bytes, std::size_t first, std::size_t count) const;

    /// Of a storage: "bytes 0 to 63", "pixel (3, 0, 0)" or just "part".
    [[nodiscard]] std::string part_with(const Conflict& conflict) const;

    Extent extent;
    std::array<std::size_t, 3> pixels{};
    std::size_t pixel_size = 0;  ///< 0 for all but an image.
    std::size_t row_pitch = 0;

private:
    const intercept::Object* storage_;
};

}  // namespace clarion::checks::order
