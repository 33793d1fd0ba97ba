#include "io/points.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iterator>

#include "io/csv.hpp"
#include "io/target_columns.hpp"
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
auto with_table(const fs::path& path, std::span<const std::string> coordinate_names, const Notify& notify,
                const Read& read) {
    const std::string text = read_text(path);
    const Notify note = [&](const std::string& message) { notify(path.string() + ": " + message); };
    try {
        const HeaderTest is_header = names_coordinates({coordinate_names.begin(), coordinate_names.end()});
        return read(Table(text, is_header, note), note);
    } catch (const Error& error) {
        throw Error(path.string() + ": " + error.what());
    }
}

NumberColumns read_coordinates(const Table& table, const Selection& selection, const DecimalChoice& decimal) {
    for (const std::size_t index : selection.indices) {
        if (const auto& gap = table.columns()[index].first_missing) {
            throw LineError(gap->line,
                            fmt::format("the coordinate in {} is missing ({}); fill it in or delete the row",
                                        table.label(index), excerpt(gap->text)));
        }
    }
    return {selection.names, table.numbers(selection.indices, decimal)};
}

void append_row(std::string& text, const NumberColumns& columns, std::size_t row) {
    const std::size_t width = columns.names.size();
    for (const double number : std::span(columns.numbers).subspan(row * width, width)) {
        if (!std::isnan(number)) fmt::format_to(std::back_inserter(text), "{}", number);
        text += ',';
    }
}

}  // namespace

Points read_samples(const fs::path& path, const ColumnChoice& choice, const DecimalChoice& decimal,
                    const Notify& notify) {
    return with_table(path, choice.coordinates, notify, [&](const Table& table, const Notify& note) {
        const SampleCoordinates source = sample_coordinates(table, choice.coordinates, note);
        Points samples{.coordinates = read_coordinates(table, source.columns, decimal), .source = source};
        const Selection values = sample_values(table, source.columns, choice.values, note);
        samples.values = {values.names, table.numbers(values.indices, decimal)};
        return samples;
    });
}

NumberColumns read_targets(const fs::path& path, const SampleCoordinates& samples,
                           const DecimalChoice& decimal, const Notify& notify) {
    return with_table(path, samples.columns.names, notify, [&](const Table& table, const Notify& note) {
        return read_coordinates(table, target_coordinates(table, samples, note), decimal);
    });
}

void write_csv(const Points& points, const std::function<void(std::string_view)>& write) {
    constexpr std::size_t piece_size = std::size_t{1} << 16;
    std::string text;
    for (const std::string& name : points.coordinates.names) text += csv_text_cell(name) + ',';
    for (const std::string& name : points.values.names) text += csv_text_cell(name) + ',';
    text.back() = '\n';
    for (std::size_t row = 0; row < points.coordinates.rows(); ++row) {
        append_row(text, points.coordinates, row);
        append_row(text, points.values, row);
        text.back() = '\n';
        if (text.size() >= piece_size) {
            write(text);
            text.clear();
        }
    }
    write(text);
}

}  // namespace clarion::io
