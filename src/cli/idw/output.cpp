#include "cli/idw/output.hpp"

#include <fmt/format.h>

#include <fstream>

#include "base/file_error.hpp"
#include "base/inert_text.hpp"
#include "base/text.hpp"
#include "cli/common/console.hpp"
#include "cli/common/option.hpp"
#include "cli/idw/accuracy.hpp"
#include "geo/crs.hpp"
#include "io/plot/map_picture.hpp"
#include "io/table/csv/csv_writer.hpp"

namespace clarion::cli {

namespace fs = std::filesystem;

namespace {

/// Writes to the file, or without one to standard output.
io::CsvWriter::Sink sink_for(const std::optional<OutputFile>& file, const fs::path& name) {
    if (!file) return print;
    return [stream = std::make_shared<std::ofstream>(file->path(), std::ios::binary),
            may_be_terminal = fs::is_character_file(file->path()), name](std::string_view piece) {
        std::string shown;
        if (may_be_terminal) piece = shown = base::inert_lines(piece);
        if (!(*stream << piece << std::flush)) base::fail_to("write", name);
    };
}

class CsvGrid final : public io::GridWriter {
public:
    CsvGrid(const Grid& grid, const geo::Inputs& inputs, io::CsvWriter::Sink sink)
        : writer_(inputs.moves_cells ? io::Names{"x", "y"} : inputs.known.coordinates.names,
                  inputs.known.values.names, std::move(sink)) {
        for (std::size_t column = 0; column < grid.width; ++column)
            xs_.push_back(cell_centre(grid, column, 0)[0]);
        for (std::size_t row = 0; row < grid.height; ++row) ys_.push_back(cell_centre(grid, 0, row)[1]);
    }

    void add(const GridRows& rows) override {
        writer_.add_grid(xs_, std::span(ys_).subspan(rows.top, rows.height), rows.values);
    }
    void finish() override {}

private:
    std::vector<double> xs_;
    std::vector<double> ys_;
    io::CsvWriter writer_;
};

io::MapPicture picture_of(const Grid& grid, const geo::Inputs& inputs) {
    Samples marks = inputs.samples();
    std::vector<double> moved;
    if (inputs.moves_cells) {
        moved = inputs.known.coordinates.numbers;
        io::load<io::Gis>().transform(*inputs.crs, *inputs.grid_crs(), moved, 2);
        marks.coordinates = moved;
    }
    return {grid, inputs.known.values.names, marks, inputs.is_grid_in_degrees()};
}

class MapGrid final : public io::GridWriter {
public:
    MapGrid(const Grid& grid, const geo::Inputs& inputs, const OutputFile& file)
        : picture_(picture_of(grid, inputs)), file_(file) {
        for (const std::string& warning : picture_.warnings()) tell("warning: " + warning);
    }

    void add(const GridRows& rows) override { picture_.add(rows); }
    void finish() override { file_.write(picture_.png()); }

private:
    io::MapPicture picture_;
    const OutputFile& file_;
};

/// The coordinates as long as they are in a few cells, and each value as short as can be.
double least_csv_bytes(const Grid& grid, std::size_t columns) {
    const auto cells = static_cast<double>(grid.width * grid.height);
    constexpr std::size_t trials = 64;
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < trials; ++i) {
        const auto [x, y] = cell_centre(grid, i * grid.width / trials, i * grid.height / trials);
        bytes += fmt::formatted_size("{},{}\n", x, y);
    }
    return cells * (static_cast<double>(bytes) / trials + static_cast<double>(columns));
}

}  // namespace

IdwFormat idw_format(const fs::path& name, bool is_grid) {
    const std::string extension = base::lowercase(name.extension().string());
    if (name == "-" || extension == ".csv") return IdwFormat::csv;
    if (!is_grid && (extension == ".txt" || extension.empty())) return IdwFormat::csv;
    if (is_grid && (extension == ".tif" || extension == ".tiff")) return IdwFormat::geotiff;
    if (is_grid && extension == ".png") return IdwFormat::png;
    throw UsageError(fmt::format(
        "--output: {} .csv or -, not to '{}'",
        is_grid ? "a grid is written to .tif, .png," : "the values for --at are written to", name.string()));
}

IdwOutput::IdwOutput(fs::path name, IdwFormat format) : name_(std::move(name)), format_(format) {
    if (name_ != "-") file_.emplace(name_);
}

void IdwOutput::check_room(const Grid& grid, const Samples& samples, Precision precision) const {
    if (!file_ || !fs::is_regular_file(file_->path()) || format_ == IdwFormat::png) return;
    const std::size_t value_bytes = storage_for(samples, precision) == Precision::float32 ? 4 : 8;
    const double needed = format_ == IdwFormat::csv
                              ? least_csv_bytes(grid, samples.columns)
                              : static_cast<double>(grid.width * grid.height * samples.columns * value_bytes);
    std::error_code unknown;
    const fs::space_info disk = fs::space(file_->path(), unknown);
    // Some network file systems give no size at all.
    if (unknown || disk.capacity == 0 || needed <= static_cast<double>(disk.available)) return;
    throw UsageError(fmt::format(
        "--output: {} x {} cells need {:.2f} GB or more, but the disk of '{}' has {:.2f} GB "
        "free; use larger cells, a smaller --extent or another disk",
        grid.width, grid.height, needed / 1e9, name_.string(), static_cast<double>(disk.available) / 1e9));
}

std::unique_ptr<io::GridWriter> IdwOutput::start_grid(const Grid& grid, const geo::Inputs& inputs,
                                                      Precision precision) const {
    if (format_ == IdwFormat::csv) return std::make_unique<CsvGrid>(grid, inputs, sink_for(file_, name_));
    if (format_ == IdwFormat::png) return std::make_unique<MapGrid>(grid, inputs, *file_);
    io::Raster raster{grid, inputs.known.values.names, storage_for(inputs.samples(), precision),
                      inputs.grid_crs()};
    if (inputs.like) raster.cell = inputs.like->cell;
    if (inputs.lonlat && !raster.crs) {
        raster.crs = geo::wgs84();
        tell(fmt::format("the raster is marked as {}; --crs names another system", raster.crs->name));
    }
    return io::load<io::Gis>().create_geotiff(file_->path(), raster, name_);
}

void IdwOutput::write_points(const geo::Inputs& inputs, std::span<const double> values) const {
    std::optional<io::NumberColumns> as_named;
    if (inputs.is_swapped) geo::swap_axes(as_named.emplace(inputs.targets->coordinates));
    const io::NumberColumns& coordinates = as_named ? *as_named : inputs.targets->coordinates;
    io::CsvWriter(coordinates.names, inputs.known.values.names, sink_for(file_, name_), inputs.targets->kept)
        .add_points(coordinates.numbers, values);
}

void IdwOutput::commit() {
    if (file_) file_->commit();
}

}  // namespace clarion::cli
