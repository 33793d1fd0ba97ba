#pragma once

#include <string_view>

#include "io/layout.hpp"
#include "io/table.hpp"

namespace clarion::io {

/// The table in a CSV text, without the titles, comments and units around it.
Table csv_table(std::string_view text, const HeaderTest& is_header, const Notify& notify);

}  // namespace clarion::io
