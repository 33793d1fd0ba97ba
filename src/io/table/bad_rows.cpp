#include "io/table/bad_rows.hpp"

#include <fmt/core.h>
#include <clarion/error.hpp>

#include <clarion/idw.hpp>

#include <cmath>

#include "base/text.hpp"
#include "io/table/text.hpp"

namespace clarion::io {

void BadRows::add(const BadRow& bad) {
    if (!skips_) table_.fail_at(bad.row, bad.fault + ", or pass --skip-bad-rows");
    if (is_good_.empty()) {
        is_good_.assign(table_.rows(), true);
        first_fault_ = fmt::format("{}: {}", table_.places().of(bad.row), bad.fault);
    }
    is_good_[bad.row] = false;
}

void BadRows::add_non_numbers(const Indices& columns) {
    for (const std::size_t index : columns) {
        const Column& column = table_.columns()[index];
        for (std::size_t row = 0; row < column.cells.size(); ++row) {
            if (column.texts > 0 && column.is_text(row)) {
                add({row,
                     fmt::format("{} in {} is not a finite number; correct it, choose other columns with "
                                 "--coords and --values",
                                 excerpt(column.text(row)), table_.label(index))});
            } else if (std::abs(column.cells[row]) > max_idw_magnitude) {
                add({row,
                     fmt::format("{} in {} is beyond the limit of +-{}; correct it, name it with --nodata",
                                 column.cells[row], table_.label(index), max_idw_magnitude)});
            }
        }
    }
}

void BadRows::drop(const Notify& notify) {
    if (is_good_.empty()) return;
    RowPlaces skipped{table_.places().unit};
    for (std::size_t row = 0; row < is_good_.size(); ++row) {
        if (!is_good_[row]) skipped.numbers.push_back(table_.places().numbers[row]);
    }
    if (skipped.numbers.size() == table_.rows()) throw Error("every row is bad, such as " + first_fault_);
    notify(fmt::format("skipped {}: {}", base::count_of(skipped.numbers.size(), "bad row"), skipped.list()));
    table_.keep_rows(is_good_);
}

}  // namespace clarion::io
