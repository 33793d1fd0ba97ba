#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>

namespace clarion {

/// The work-items of a launch, in 1 to 3 dimensions. A launch runs exactly these, no more.
class Range {
public:
    /// A number for each dimension, x first.
    using Sizes = std::array<std::size_t, 3>;

    /// `Range{n}`, `Range{width, height}` or `Range{x, y, z}`. The driver picks the work-group size.
    template <std::integral... Size>
        requires(sizeof...(Size) >= 1 && sizeof...(Size) <= 3)
    explicit Range(Size... sizes) : dimensions_(sizeof...(Size)), items_{to_size(sizes)...} {}

    /// From sizes whose number is known only at run time: in groups of `group`, unless that is empty.
    static Range of(std::span<const std::int64_t> items, std::span<const std::int64_t> group = {},
                    bool round_up = false, std::span<const std::int64_t> offset = {});

    /// The same work-items in groups of this size, which must divide them.
    template <std::integral... Size>
    [[nodiscard]] Range in_groups_of(Size... sizes) const {
        return with_group(Range(sizes...), false);
    }

    /// Groups of this size, with work-items added to fill the last ones. The kernel must guard its index.
    template <std::integral... Size>
    [[nodiscard]] Range rounded_up_to(Size... sizes) const {
        return with_group(Range(sizes...), true);
    }

    /// The same number of work-items, whose get_global_id() starts here and not at 0.
    template <std::integral... Size>
    [[nodiscard]] Range starting_at(Size... ids) const {
        return with_offset(Range(ids...));
    }

    /// The number of dimensions, from 1 to 3.
    [[nodiscard]] unsigned dimensions() const noexcept { return dimensions_; }

    /// Work-items along each dimension; 0 past dimensions().
    [[nodiscard]] const Sizes& items() const noexcept { return items_; }

    /// The work-group size along each dimension; all 0 when it is left to the driver.
    [[nodiscard]] const Sizes& group() const noexcept { return group_; }

    /// The global offset along each dimension.
    [[nodiscard]] const Sizes& offset() const noexcept { return offset_; }

    /// Whether the offset is not all 0.
    [[nodiscard]] bool has_offset() const noexcept { return (offset_[0] | offset_[1] | offset_[2]) != 0; }
    /// Whether a work-group size was given.
    [[nodiscard]] bool has_group() const noexcept { return group_[0] != 0; }
    /// Whether there are no work-items.
    [[nodiscard]] bool empty() const noexcept;

private:
    template <std::integral Size>
    static std::size_t to_size(Size size) {
        if constexpr (std::is_signed_v<Size>) {
            if (size < 0) refuse_negative(size);
        }
        return static_cast<std::size_t>(size);
    }

    [[noreturn]] static void refuse_negative(long long size);
    [[nodiscard]] Range with_group(const Range& group, bool round_up) const;
    [[nodiscard]] Range with_offset(const Range& offset) const;

    unsigned dimensions_;
    Sizes items_;
    Sizes group_{};
    Sizes offset_{};
};

/// Describes a range, such as "640x480 from (0, 480) in groups of 16x16".
std::string to_string(const Range& range);

}  // namespace clarion
