#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "io/table.hpp"

namespace clarion::io {

/// Some columns of a table, with the names that the output gives them.
struct Selection {
    std::vector<std::size_t> indices;
    std::vector<std::string> names;
};

/// Knows a header by these coordinate names, or by the usual ones.
HeaderTest names_coordinates(std::vector<std::string> names);

/// The columns that `wanted` gives by name or number. Without any: those with usual names, else the first
/// two.
Selection sample_coordinates(const Table& table, std::span<const std::string> wanted, const Notify& notify);

/// The columns named as the samples' coordinates are, else those with usual names, else the first.
Selection target_coordinates(const Table& table, std::span<const std::string> sample_names,
                             const Notify& notify);

/// The columns that `wanted` gives by name or number. Without any: every other numeric column.
Selection sample_values(const Table& table, const Selection& coordinates, std::span<const std::string> wanted,
                        const Notify& notify);

/// Whether a name is one of the usual ones for longitude.
bool names_longitude(std::string_view name);

}  // namespace clarion::io
