#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clarion::io {

/// Whether a row's cells are certainly the names of the columns.
using HeaderTest = std::function<bool(std::span<const std::string> cells)>;

/// How a table lies in a text that may also hold titles, comments and a row of units.
struct Layout {
    char separator = ',';
    std::vector<std::string> header;  ///< Empty where there is none.
    std::size_t header_line = 0;
    std::size_t first_line = 0;        ///< Of the data.
    std::size_t first_width = 0;       ///< The number of cells in that line.
    std::vector<std::size_t> skipped;  ///< The other lines above the data that have anything in them.
};

/// Looks at the first rows only. Throws an Error if they hold no table of numbers.
Layout find_layout(std::string_view text, const HeaderTest& is_header);

}  // namespace clarion::io
