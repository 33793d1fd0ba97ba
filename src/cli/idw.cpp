#include <fmt/core.h>

#include <clarion/idw.hpp>

#include <algorithm>
#include <fstream>
#include <future>

#include "cli/command.hpp"
#include "cli/compute.hpp"
#include "cli/console.hpp"
#include "cli/grid_options.hpp"
#include "cli/idw_accuracy.hpp"
#include "cli/idw_weights.hpp"
#include "io/points.hpp"
#include "io/raster_file.hpp"
#include "runtime/text.hpp"

namespace clarion::cli {

namespace {

namespace fs = std::filesystem;

Reader decimal_into(io::DecimalChoice& choice) {
    return choice_into<io::DecimalMark>(
        choice.mark, {{"point", io::DecimalMark::point}, {"comma", io::DecimalMark::comma}});
}

std::vector<std::string> to_names(const std::string& text) {
    std::vector<std::string> names = split(text, ',');
    if (std::ranges::any_of(names, &std::string::empty)) reject("column names separated by commas", text);
    return names;
}

void save_csv(const io::Points& points, const OutputFile& output, const fs::path& name) {
    std::ofstream file(output.path(), std::ios::binary);
    io::write_csv(points, [&file](std::string_view piece) { file << piece; });
    file.close();
    if (!file) {
        throw Error(
            fmt::format("cannot write '{}': {}", name.string(), std::generic_category().message(errno)));
    }
}

class IdwCommand final : public Command {
public:
    [[nodiscard]] std::string name() const override { return "idw"; }
    [[nodiscard]] std::string summary() const override {
        return "Interpolate scattered samples by inverse distance";
    }

    [[nodiscard]] std::vector<Option> options() override {
        const Reader read_coordinates = [this](const std::string& text) {
            columns_.coordinates = to_names(text);
            const std::size_t count = columns_.coordinates.size();
            if (count != 2 && count != 3) reject("two or three columns", text);
        };
        std::vector<Option> own{
            {"POINTS", "FILE", "A CSV file of samples", text_into(points_), /*required=*/true},
            {"-o,--output", "FILE", "The result: .csv, - for standard output, or .tif for a grid",
             text_into(output_), /*required=*/true},
            {"--at", "FILE", "A CSV file of places to interpolate at", text_into(targets_)},
            {"--size", "WxH", "A grid of so many cells", std::bind_front(&GridOptions::read_size, &grid_)},
            {"--cell", "S", "A grid of square cells of this size",
             std::bind_front(&GridOptions::read_cell, &grid_)},
            {"--extent", "XMIN,YMIN,XMAX,YMAX", "The grid's outer edges (default: the samples' bounding box)",
             std::bind_front(&GridOptions::read_extent, &grid_)},
            {"--coords", "X,Y[,Z]", "Coordinate columns, by name or number", read_coordinates},
            {"--values", "A,B", "Value columns (default: every other numeric one)",
             [this](const std::string& text) { columns_.values = to_names(text); }},
            {"--crs", "CRS", "The projected system of the coordinates, such as EPSG:28992", text_into(crs_)},
            {points_decimal_.option, "point|comma", "The decimal mark in POINTS, where 1,234 leaves it open",
             decimal_into(points_decimal_)},
            {targets_decimal_.option, "point|comma", "The same for the file of --at",
             decimal_into(targets_decimal_)},
        };
        std::ranges::move(weights_.options(), std::back_inserter(own));
        return compute_.after(std::move(own));
    }

    void run() override {
        weights_.check();
        check_targets();
        check_output();
        compute_.check_trace_spares(inputs(), output_ == "-" ? "/dev/stdout" : output_);
        if (crs_ && !writes_geotiff())
            tell("warning: --crs is not stored, since CSV has no place for it, and nothing is reprojected");
        std::optional<OutputFile> output;
        if (output_ != "-") output.emplace(output_);
        ProfileReport report(compute_);
        // GDAL loads while the samples are read and the driver starts.
        std::future<std::string> pending_crs = std::async([this] { return load_crs(); });

        const io::Points known = io::read_samples(points_, columns_, points_decimal_, tell);
        const Samples samples{known.coordinates.numbers, known.values.numbers, known.coordinates.names.size(),
                              known.values.names.size()};
        io::Points result{{known.coordinates.names}, {known.values.names}};
        std::optional<Grid> grid;
        if (targets_) {
            result.coordinates = io::read_targets(*targets_, known.source, targets_decimal_, tell);
        } else {
            grid = grid_.grid_for(samples);
            if (compute_.validate || !writes_geotiff()) result.coordinates.numbers = cell_centres(*grid);
        }
        const Context context(compute_.choose_device());
        const std::string crs_wkt = pending_crs.get();

        report.watch(context);
        const Targets targets{result.coordinates.numbers};
        std::vector<double>& values = result.values.numbers;
        values =
            grid ? idw(context, samples, *grid, weights_.idw) : idw(context, samples, targets, weights_.idw);
        if (compute_.validate) validate_idw(samples, known.values.names, targets, weights_.idw, values);

        if (writes_geotiff()) {
            const Precision storage = storage_for(samples, weights_.idw.precision, values);
            io::load<io::RasterWriter>().write_geotiff(
                output->path(), {*grid, known.values.names, values, storage, crs_wkt}, output_);
        } else if (output) {
            save_csv(result, *output, output_);
        } else {
            io::write_csv(result, print);
        }
        report.finish();
        if (writes_geotiff()) io::remove_sidecars(output_);
        if (output) output->commit();
    }

private:
    [[nodiscard]] std::string extension() const { return detail::lowercase(output_.extension().string()); }
    [[nodiscard]] bool writes_geotiff() const { return extension() == ".tif" || extension() == ".tiff"; }

    [[nodiscard]] std::vector<fs::path> inputs() const {
        std::vector<fs::path> files{points_};
        if (targets_) files.push_back(*targets_);
        if (crs_) files.emplace_back(*crs_);  // It may name a .prj file.
        return files;
    }

    void check_targets() const {
        if (std::ranges::count(
                std::array{targets_.has_value(), grid_.size.has_value(), grid_.cell.has_value()}, true) !=
            1) {
            throw UsageError("say where to interpolate with exactly one of --at, --size and --cell");
        }
        if (targets_ && grid_.extent) throw UsageError("--extent goes with --size or --cell, not with --at");
        if (!targets_ && columns_.coordinates.size() == 3) {
            throw UsageError("a grid has two dimensions; list three-dimensional targets in a file for --at");
        }
    }

    void check_output() const {
        const bool is_csv = output_ == "-" || extension() == ".csv";
        const bool may_be_csv = is_csv || extension() == ".txt" || extension().empty();
        if (targets_ ? !may_be_csv : !is_csv && !writes_geotiff()) {
            throw UsageError(fmt::format("--output: {} written to {}.csv or -, not to '{}'",
                                         targets_ ? "the values for --at are" : "a grid is",
                                         targets_ ? "" : ".tif, ", output_.string()));
        }
        for (const fs::path& input : inputs()) {
            if (output_ != "-" && would_replace(output_, input)) {
                throw UsageError(fmt::format("--output: '{}' is an input and would be lost", input.string()));
            }
        }
    }

    /// Loads GDAL if it is needed, so that its absence or a bad --crs stops the command before the work.
    [[nodiscard]] std::string load_crs() const {
        if (!crs_ && !writes_geotiff()) return "";
        const auto& gdal = io::load<io::RasterWriter>();
        try {
            return crs_ ? gdal.planar_crs(*crs_) : "";
        } catch (const ArgumentError& error) {
            throw UsageError(std::string("--crs: ") + error.what());
        }
    }

    fs::path points_;
    fs::path output_;
    std::optional<fs::path> targets_;
    GridOptions grid_;
    io::ColumnChoice columns_;
    io::DecimalChoice points_decimal_;
    io::DecimalChoice targets_decimal_{.option = "--at-decimal"};
    WeightOptions weights_;
    std::optional<std::string> crs_;
    ComputeOptions compute_;
};

}  // namespace

std::unique_ptr<Command> idw_command() {
    return std::make_unique<IdwCommand>();
}

}  // namespace clarion::cli
