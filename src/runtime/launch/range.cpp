#include <fmt/format.h>

#include <clarion/error.hpp>
#include <clarion/range.hpp>

#include <limits>
#include <span>

namespace clarion {

namespace {

template <class Make>
Range with_sizes(std::span<const std::int64_t> sizes, const Make& make) {
    if (sizes.size() == 1) return make(sizes[0]);
    if (sizes.size() == 2) return make(sizes[0], sizes[1]);
    if (sizes.size() == 3) return make(sizes[0], sizes[1], sizes[2]);
    throw ArgumentError(fmt::format("a range has 1 to 3 dimensions, but this has {}", sizes.size()));
}

}  // namespace

Range Range::of(std::span<const std::int64_t> items, std::span<const std::int64_t> group, bool round_up,
                std::span<const std::int64_t> offset) {
    Range range = with_sizes(items, [](auto... sizes) { return Range(sizes...); });
    if (!offset.empty()) range = with_sizes(offset, [&](auto... ids) { return range.starting_at(ids...); });
    if (group.empty()) return range;
    return with_sizes(group, [&](auto... sizes) {
        return round_up ? range.rounded_up_to(sizes...) : range.in_groups_of(sizes...);
    });
}

bool Range::empty() const noexcept {
    return items_[0] == 0 || (dimensions_ > 1 && items_[1] == 0) || (dimensions_ > 2 && items_[2] == 0);
}

void Range::refuse_negative(long long size) {
    throw ArgumentError(fmt::format("Range: a size or offset of {} is negative", size),
                        CL_INVALID_GLOBAL_WORK_SIZE);
}

Range Range::with_group(const Range& group, bool round_up) const {
    const auto refuse = [&](const std::string& reason) {
        throw ArgumentError(fmt::format("a range of {} cannot run in groups of {}: {}", to_string(*this),
                                        to_string(group), reason),
                            CL_INVALID_WORK_GROUP_SIZE);
    };
    if (group.dimensions_ != dimensions_)
        refuse(fmt::format("give the group {} dimension(s) too", dimensions_));
    if (group.empty()) refuse("a group needs at least one work-item");

    Range result = *this;
    result.group_ = group.items_;
    for (unsigned axis = 0; axis < dimensions_; ++axis) {
        const std::size_t size = group.items_[axis];
        const std::size_t missing = (size - items_[axis] % size) % size;
        if (missing > std::numeric_limits<std::size_t>::max() - items_[axis] - offset_[axis])
            refuse("it is too large");
        result.items_[axis] += missing;
        if (missing != 0 && !round_up) {
            refuse(
                fmt::format("{} does not divide {} in dimension {}; choose a divisor, or guard the index in "
                            "the kernel and use rounded_up_to() to run {}",
                            size, items_[axis], axis, result.items_[axis]));
        }
    }
    return result;
}

Range Range::with_offset(const Range& offset) const {
    const auto refuse = [&](const std::string& reason) {
        throw ArgumentError(
            fmt::format("a range of {} cannot start at ({}): {}", to_string(*this),
                        fmt::join(std::span(offset.items_).first(offset.dimensions_), ", "), reason),
            CL_INVALID_GLOBAL_OFFSET);
    };
    if (offset.dimensions_ != dimensions_)
        refuse(fmt::format("give the offset {} dimension(s) too", dimensions_));
    for (unsigned axis = 0; axis < dimensions_; ++axis) {
        if (offset.items_[axis] > std::numeric_limits<std::size_t>::max() - items_[axis])
            refuse("it would end beyond the largest size_t");
    }
    Range result = *this;
    result.offset_ = offset.items_;
    return result;
}

std::string to_string(const Range& range) {
    const auto joined = [&](const Range::Sizes& sizes, std::string_view between) {
        return fmt::format("{}", fmt::join(std::span(sizes).first(range.dimensions()), between));
    };
    return joined(range.items(), "x") +
           (range.has_offset() ? " from (" + joined(range.offset(), ", ") + ")" : "") +
           (range.has_group() ? " in groups of " + joined(range.group(), "x") : "");
}

}  // namespace clarion
