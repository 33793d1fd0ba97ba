#pragma once

#include <optional>
#include <string_view>

namespace clarion::io {

enum class DecimalMark : char { point = '.', comma = ',' };

/// A finite number as C writes it. One that is too small for a double, such as 1e-400, is 0.
std::optional<double> parse_number(std::string_view text);

/// Whether a text looks like "POINT (1 2)" or another point or multipoint in well-known text.
bool is_wkt_point(std::string_view text);

/// What the text of one cell can mean.
struct Cell {
    /// Its finite value if decimals follow a point, and if they follow a comma. The other mark, a space or
    /// an apostrophe may then group thousands, so "1,234" has both values and "12,5" only the second.
    std::optional<double> with_point;
    std::optional<double> with_comma;
    bool missing = false;  ///< Empty, or a word such as NA.

    explicit Cell(std::string_view text);

    [[nodiscard]] bool is_number() const { return with_point || with_comma; }
    [[nodiscard]] bool is_text() const { return !is_number() && !missing; }
    [[nodiscard]] bool is_ambiguous() const { return with_point && with_comma && with_point != with_comma; }

    /// NaN unless it is a number. `mark` settles an ambiguous one.
    [[nodiscard]] double value(DecimalMark mark) const;
};

}  // namespace clarion::io
