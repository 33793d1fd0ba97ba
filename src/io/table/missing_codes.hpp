#pragma once

#include "io/table/column_lookup.hpp"

namespace clarion::io {

/// What --nodata says.
struct MissingCodes {
    std::vector<double> codes;
    bool has_no_others = false;
};

/// Makes the cells that hold these codes missing. A usual code such as -9999 that is not among them, and lies
/// far outside its column's other numbers, is an Error. A coordinate is only ever missing by such a code, so
/// that the values' code 0 spares the origin.
void settle_missing_codes(Table& table, const Indices& coordinates, const Indices& values,
                          const MissingCodes& nodata, DecimalMark mark, const Notify& notify);

}  // namespace clarion::io
