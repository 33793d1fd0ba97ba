#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/table/table.hpp"

namespace clarion::io {

using Names = std::vector<std::string>;
using NameSpan = std::span<const std::string>;
using Indices = std::vector<std::size_t>;

/// Some columns of a table, with the names that the output gives them.
struct Selection {
    Indices indices;
    Names names;
};

/// A name without its letter case, word breaks and unit: "X_Coord (m)" gives "xcoord".
std::string name_key(std::string_view name);

/// The columns spelled exactly so, else those that match more loosely.
Indices matches(NameSpan names, const std::string& wanted);

std::size_t count_present(NameSpan names, NameSpan wanted);

/// The columns that `wanted` gives by name or number. An absent or ambiguous one is an Error.
Indices find_columns(NameSpan names, NameSpan wanted);

/// For a list that was split at its commas: joins the pieces that together are a column's name.
Names rejoin_names(NameSpan header, NameSpan pieces);

/// Whether a column is named like "id", "OBJECTID", "station" or "well_id".
bool is_identifier(const Column& column);

/// The first columns after any labels, identifiers and row numbers.
Indices leading_columns(const Table& table, std::size_t count);

/// R and pandas write row numbers as a first column without a name.
bool holds_row_numbers(const Table& table, std::size_t index);

Names header_of(const Table& table);

Selection select(NameSpan names, Indices indices);

/// Names as messages show them.
std::string list_names(NameSpan names);

}  // namespace clarion::io
