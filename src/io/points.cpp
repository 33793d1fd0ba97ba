#include "io/points.hpp"

#include <fmt/core.h>

#include "io/feature_table.hpp"
#include "io/point_format.hpp"
#include "runtime/files.hpp"

namespace clarion::io {

namespace fs = std::filesystem;

namespace {

std::string read_text(const fs::path& path) {
    std::error_code unknown_for_a_pipe;
    const std::uintmax_t size = fs::file_size(path, unknown_for_a_pipe);
    if (!unknown_for_a_pipe && size > max_csv_bytes) {
        throw Error(fmt::format("{}: it is over the limit of {} GiB", path.string(), max_csv_bytes >> 30));
    }
    return detail::read_file(path, max_csv_bytes);
}

/// Calls `read` with the file's table, and puts the file's name before every error and note.
template <class Read>
Points with_table(const PointFile& file, NameSpan coordinate_names, const Notify& notify, const Read& read) {
    const std::string name = file.path.string();
    const Notify note = [&](const std::string& message) { notify(name + ": " + message); };
    const bool is_csv = !is_gis_file(file.path);
    const std::string text = is_csv ? read_text(file.path) : "";
    try {
        const FeatureTable features =
            is_csv ? feature_table(CsvText{text}, coordinate_names, note)
                   : feature_table(*load<Gis>().open_layer(file.path, file.layer), coordinate_names, note);
        Points points = read(features, note);
        points.file = name;
        return points;
    } catch (const Error& error) {
        throw Error(name + ": " + error.what());
    }
}

Points read_coordinates(const FeatureTable& features, const Selection& selection,
                        const DecimalChoice& decimal, const Notify& notify) {
    features.check_complete(selection);
    return {.coordinates = {selection.names, features.table.numbers(selection.indices, decimal)},
            .places = features.table.places(),
            .crs = features.crs_of(selection, notify),
            .layer_crs = features.geometry ? features.geometry->crs : std::nullopt};
}

}  // namespace

Points read_samples(const PointFile& file, const ColumnChoice& choice, const Notify& notify) {
    return with_table(
        file, choice.coordinates, notify, [&](const FeatureTable& features, const Notify& note) {
            const SampleCoordinates source = features.sample_coordinates(choice.coordinates, note);
            Points samples = read_coordinates(features, source.columns, file.decimal, note);
            samples.source = source;
            const Selection values = features.sample_values(source.columns, choice.values, note);
            samples.values = {values.names, features.table.numbers(values.indices, file.decimal)};
            Indices used = source.columns.indices;
            used.insert(used.end(), values.indices.begin(), values.indices.end());
            features.summaries.check_none(features.table, used, file.decimal);
            return samples;
        });
}

Points read_targets(const PointFile& file, const SampleCoordinates& samples, bool same_units,
                    const Notify& notify) {
    return with_table(
        file, samples.columns.names, notify, [&](const FeatureTable& features, const Notify& note) {
            return read_coordinates(features, features.target_coordinates(samples, same_units, note),
                                    file.decimal, note);
        });
}

}  // namespace clarion::io
