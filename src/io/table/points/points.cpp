#include "io/table/points/points.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/files.hpp"
#include "base/shell_word.hpp"
#include "io/table/bad_rows.hpp"
#include "io/table/csv/csv.hpp"
#include "io/table/points/point_format.hpp"
#include "io/table/points/repeated_places.hpp"
#include "io/table/text.hpp"

namespace clarion::io {

namespace fs = std::filesystem;

namespace {

std::string read_text(const fs::path& path) {
    std::error_code unknown_for_a_pipe;
    const std::uintmax_t size = fs::file_size(path, unknown_for_a_pipe);
    if (!unknown_for_a_pipe && size > max_csv_bytes) {
        throw Error(fmt::format("{}: it is over the limit of {} GiB", path.string(), max_csv_bytes >> 30));
    }
    return base::read_file(path, max_csv_bytes);
}

/// Puts the file's name before any error of `work`.
template <class Work>
auto naming(const fs::path& path, const Work& work) {
    try {
        return work();
    } catch (const Error& error) {
        throw Error(path.string() + ": " + error.what());
    }
}

FeatureTable open_table(const PointFile& file, NameSpan coordinates, const Notify& notify) {
    const bool is_csv = !is_gis_file(file.path);
    const std::string text = is_csv ? read_text(file.path) : "";
    return naming(file.path, [&] {
        return is_csv ? feature_table(CsvText{text, file.needs}, coordinates, notify)
                      : feature_table(*load<Gis>().open_layer(file.path, file.layer), file.needs, coordinates,
                                      notify);
    });
}

Indices joined(Indices first, const Indices& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

void settle_summaries(FeatureTable& features, const Indices& used, DecimalMark mark, bool skips,
                      const Notify& notify) {
    BadRows bad(features.table, skips);
    for (const BadRow& row : features.summaries.find(features.table, used, mark)) bad.add(row);
    bad.drop(notify);
}

void settle_bad_rows(FeatureTable& features, const Indices& coordinates, const Indices& values, bool skips,
                     const Notify& notify) {
    BadRows bad(features.table, skips);
    bad.add_non_numbers(joined(coordinates, values));
    for (const std::size_t index : coordinates) {
        const Column& column = features.table.columns()[index];
        for (std::size_t row = 0; column.numbers < column.cells.size() && row < column.cells.size(); ++row) {
            if (std::isnan(column.cells[row])) bad.add({row, features.missing_coordinate(index, row)});
        }
    }
    bad.drop(notify);
}

/// A column beside two coordinates that is named like a third, and is not the only thing to interpolate.
std::optional<std::string> unused_third(const Table& table, const Selection& values, bool are_values_chosen) {
    for (const std::size_t index : numeric_columns(table)) {
        const Column& column = table.columns()[index];
        const bool is_value = std::ranges::count(values.indices, index) != 0;
        if (!names_third_axis(column.name) || (is_value && (are_values_chosen || values.indices.size() == 1)))
            continue;
        // Many formats give every point a height of 0.
        if (std::ranges::any_of(column.cells, [](double z) { return std::abs(z) > 0; })) return column.name;
    }
    return std::nullopt;
}

void check_no_third_is_ignored(const Table& targets, const SampleCoordinates& samples) {
    if (!samples.unused_third) return;
    const auto third = std::ranges::find_if(targets.columns(), [](const Column& column) {
        return column.is_numeric() && names_third_axis(column.name);
    });
    if (third == targets.columns().end()) return;
    const std::string plane = samples.spelled[0] + ',' + samples.spelled[1];
    throw Error(fmt::format(
        "{} looks like a third coordinate, as does the samples' {}; pass --coords {} to "
        "interpolate in three dimensions, or --coords {} to ignore it",
        excerpt(third->name), excerpt(*samples.unused_third),
        base::shell_word(plane + ',' + csv_cell(*samples.unused_third)), base::shell_word(plane)));
}

}  // namespace

PointTable::PointTable(PointFile file, NameSpan coordinates, const Notify& notify)
    : file_(std::move(file)),
      note_([notify, name = file_.path.string()](const std::string& message) {
          notify(name + ": " + message);
      }),
      features_(open_table(file_, coordinates, note_)) {}

bool PointTable::has_several_pairs() const {
    const auto is_certain = [](const UsualPair& pair) { return !pair.x.may_be_measured(); };
    const std::vector<UsualPair> pairs = usual_pairs(header_of(features_.table));
    return !features_.geometry && std::ranges::any_of(pairs, [&](const UsualPair& pair) {
        return is_certain(pair) && pair.x.vocabulary != pairs.front().x.vocabulary;
    });
}

std::optional<AxisName> PointTable::x_axis() const {
    if (const auto& geometry = features_.geometry) {
        return axis_name(geometry->crs && geometry->crs->kind == Crs::Kind::geographic ? "lon" : "x");
    }
    const std::vector<UsualPair> pairs = usual_pairs(header_of(features_.table));
    return pairs.empty() ? std::nullopt : std::optional(pairs.front().x);
}

Points PointTable::points_in(const Selection& coordinates, DecimalMark mark) const {
    return {.coordinates = {coordinates.names, features_.table.numbers(coordinates.indices, mark)},
            .file = file_.path.string(),
            .places = features_.table.places(),
            .is_named_in_degrees = features_.is_named_in_degrees(coordinates),
            .crs = features_.crs_of(coordinates, note_),
            .layer_crs = features_.geometry ? features_.geometry->crs : std::nullopt};
}

Points PointTable::take_samples(const SampleChoice& choice) {
    return naming(file_.path, [&] {
        Table& table = features_.table;
        const Indices filters = keep_rows_where(table, choice.where, note_);
        SampleCoordinates source = features_.sample_coordinates(choice.coordinates, choice.like, note_);
        const Indices& coordinates = source.columns.indices;
        const Selection values = features_.sample_values(source.columns, choice.values, filters, note_);
        const Indices used = joined(coordinates, values.indices);
        const DecimalMark mark = table.decimal_mark(used, file_.decimal);

        settle_summaries(features_, used, mark, file_.needs.skips_bad_rows, note_);
        settle_missing_codes(table, coordinates, values.indices, choice.nodata, mark, note_);
        settle_bad_rows(features_, coordinates, values.indices, file_.needs.skips_bad_rows, note_);
        check_repeated_places(table, {joined(coordinates, filters), values.indices, !choice.values.empty()});

        Points samples = points_in(source.columns, mark);
        samples.values = {values.names, table.numbers(values.indices, mark)};
        for (const std::size_t index : coordinates) {
            const std::string& name = table.columns()[index].name;
            source.spelled.push_back(name.empty() ? std::to_string(index + 1) : csv_cell(name));
        }
        if (!source.chosen_by_user) source.unused_third = unused_third(table, values, !choice.values.empty());
        source.table_width = table.columns().size();
        samples.source = std::move(source);
        return samples;
    });
}

Points PointTable::take_targets(const SampleCoordinates& samples, const TargetChoice& choice) {
    return naming(file_.path, [&] {
        const Table& table = features_.table;
        const Selection coordinates = features_.target_coordinates(samples, choice.same_units, note_);
        check_no_third_is_ignored(table, samples);
        const DecimalMark mark = table.decimal_mark(coordinates.indices, file_.decimal);
        settle_summaries(features_, coordinates.indices, mark, file_.needs.skips_bad_rows, note_);
        // Targets may lie anywhere, so no code is suspected that the user has not named.
        if (!choice.nodata.empty()) {
            settle_missing_codes(features_.table, coordinates.indices, {},
                                 {choice.nodata, /*has_no_others=*/true}, mark,
                                 [](const std::string& /*note*/) {});
        }
        settle_bad_rows(features_, coordinates.indices, {}, file_.needs.skips_bad_rows, note_);

        Points targets = points_in(coordinates, mark);
        const Names header = header_of(table);
        const Selection kept = select(header, find_columns(header, rejoin_names(header, choice.keep)));
        for (std::size_t i = 0; i < kept.indices.size(); ++i) {
            if (std::ranges::count(coordinates.indices, kept.indices[i]) != 0) continue;
            targets.kept.emplace_back(table.columns()[kept.indices[i]]).name = kept.names[i];
        }
        return targets;
    });
}

}  // namespace clarion::io
