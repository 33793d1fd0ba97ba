#include <fmt/core.h>
#include <clarion/error.hpp>

#include <algorithm>

#include "io/table/points/columns.hpp"
#include "io/table/text.hpp"

namespace clarion::io {

namespace {

/// A file without a header is read in the order that the samples' file has.
Selection pair_by_position(const Table& table, const SampleCoordinates& samples, const Notify& notify) {
    const auto& [sample_indices, names] = samples.columns;
    if (samples.chosen_by_user && !std::ranges::is_sorted(sample_indices)) {
        throw Error(
            fmt::format("it has no header, so its columns may be in the order of --coords or in that of "
                        "the samples' file; add a header with the names {}",
                        list_names(names)));
    }
    if (const std::size_t numeric = numeric_columns(table).size(); numeric > names.size()) {
        const bool is_like_samples = !samples.has_header && table.columns().size() == samples.table_width;
        if (is_like_samples && samples.chosen_by_user) return samples.columns;
        throw Error(
            fmt::format("it has {} columns of numbers and no header, so any may be the coordinates; add a "
                        "header with the names {}{}",
                        numeric, list_names(names),
                        is_like_samples ? ", or pass --coords if they are where the samples have theirs"
                                        : ", which are those of --coords or its default"));
    }
    const Indices leading = leading_columns(table, names.size());
    Selection found{.names = names};
    Names in_file_order(names.size());
    for (const std::size_t own : sample_indices) {
        const std::size_t place =
            std::ranges::count_if(sample_indices, [own](std::size_t other) { return other < own; });
        in_file_order[place] = names[found.indices.size()];
        found.indices.push_back(leading[place]);
    }
    if (name_key(in_file_order.front()) != "x") {
        notify(fmt::format("no header; took the columns for {}, as in the samples' file",
                           list_names(in_file_order)));
    }
    return found;
}

[[noreturn]] void refuse_pairing(NameSpan header, const SampleCoordinates& samples) {
    const Names& names = samples.columns.names;
    // With some of the samples' names present, the missing one is a slip that find_columns() reports.
    if (count_present(header, names) > 0) find_columns(header, names);
    throw Error(
        fmt::format("cannot tell which of its columns ({}) go with the samples' {}; give the coordinates "
                    "the same names in both files{}",
                    list_names(header), list_names(names),
                    samples.has_presumed_order ? ", or name the samples' x and y with --coords" : ""));
}

/// The targets' x and y columns, in that order.
std::optional<Indices> find_axes(const Table& table, const std::optional<AxisName>& like) {
    const Names header = header_of(table);
    if (const auto usual = select_usual_pair(header, like)) return usual->indices;
    const Selection leading = select(header, leading_columns(table, 2));
    const std::optional<AxisPair> pair = axes_among(leading.names);
    if (!pair) return std::nullopt;
    return Indices{leading.indices[pair->x], leading.indices[pair->y]};
}

/// Columns that no name calls x and y are only presumed to be so; targets that put y first cast doubt on
/// that.
void check_presumed_order(NameSpan header, const Indices& target_axes, const SampleCoordinates& samples) {
    if (target_axes[0] < target_axes[1]) return;
    if (samples.has_header) refuse_pairing(header, samples);
    if (samples.chosen_by_user) return;
    throw Error(
        fmt::format("it has {} before {}, and the samples have no header to tell their order; add one, or "
                    "give their x and y columns by number, such as --coords 2,1",
                    excerpt(header[target_axes[1]]), excerpt(header[target_axes[0]])));
}

Indices pair_by_axis(const Table& table, const SampleCoordinates& samples) {
    const Names header = header_of(table);
    const Names& names = samples.columns.names;
    const std::optional<AxisPair> named = axes_among(names);
    const bool only_coords_tells =
        samples.chosen_by_user && count_present(header, names) == 0 &&
        std::ranges::none_of(names, [](const std::string& name) { return axis_name(name).has_value(); });
    const AxisPair sample_axes = named.value_or(AxisPair{0, 1});
    const std::optional<Indices> target_axes = find_axes(table, axis_name(names[sample_axes.x]));
    if (!target_axes || !(named || only_coords_tells)) refuse_pairing(header, samples);
    if (!named || !samples.has_header) check_presumed_order(header, *target_axes, samples);

    Names wanted = names;
    for (std::string& third : wanted) {
        if (matches(header, third).empty() && !matches(header, "z").empty()) third = std::string("z");
    }
    wanted[sample_axes.x] = header[target_axes->front()];
    wanted[sample_axes.y] = header[target_axes->back()];
    return find_columns(header, wanted);
}

void check_units(NameSpan target_names, NameSpan sample_names) {
    for (std::size_t i = 0; i < target_names.size(); ++i) {
        const std::optional<AxisName> target = axis_name(target_names[i]);
        const std::optional<AxisName> sample = axis_name(sample_names[i]);
        if (!target || !sample || !units_conflict(target->unit, sample->unit)) continue;
        throw Error(
            fmt::format("{} names {}, but the samples' {} names {}; convert one file to the other's "
                        "coordinates, name their systems with --crs and --at-crs, or if they already agree, "
                        "give the columns the same names",
                        excerpt(target_names[i]), unit_name(target->unit), excerpt(sample_names[i]),
                        unit_name(sample->unit)));
    }
}

}  // namespace

Selection target_coordinates(const Table& table, const SampleCoordinates& samples, bool same_units,
                             const Notify& notify) {
    if (!table.has_header()) return pair_by_position(table, samples, notify);
    const Names header = header_of(table);
    const Names& names = samples.columns.names;
    const bool same_names = count_present(header, names) == names.size();
    Selection found = select(header, same_names ? find_columns(header, names) : pair_by_axis(table, samples));
    if (same_names && !samples.has_header) check_presumed_order(header, found.indices, samples);
    if (same_units) check_units(found.names, names);
    if (!same_names)
        notify(fmt::format("took {} for the samples' {}", list_names(found.names), list_names(names)));
    return found;
}

}  // namespace clarion::io
