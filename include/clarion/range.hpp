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
    using Sizes = std::array<std::size_t, 3>;

    /// `Range{n}`, `Range{width, height}` or `Range{x, y, z}`. The driver picks the work-group size.
    template <std::integral... Size>
        requires(sizeof...(Size) >= 1 && sizeof...(Size) <= 3)
    explicit Range(Size... sizes) : dimensions_(sizeof...(Size)), items_{to_size(sizes)...} {}

    /// From sizes whose number is known only at run time: in groups of `group`, unless that is empty.
    static Range of(std::span<const std::int64_t> items, std::span<const std::int64_t> group = {},
                    bool round_up = false);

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

    [[nodiscard]] unsigned dimensions() const noexcept { return dimensions_; }

    /// Work-items along each dimension; 0 past dimensions().
    [[nodiscard]] const Sizes& items() const noexcept { return items_; }

    /// The work-group size along each dimension; all 0 when it is left to the driver.
    [[nodiscard]] const Sizes& group() const noexcept { return group_; }

    [[nodiscard]] bool has_group() const noexcept { return group_[0] != 0; }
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

    unsigned dimensions_;
    Sizes items_;
    Sizes group_{};
};

/// "640x480 in groups of 16x16".
std::string to_string(const Range& range);

}  // namespace clarion
