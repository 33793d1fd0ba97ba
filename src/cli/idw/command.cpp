#include <fmt/core.h>

#include <clarion/idw.hpp>

#include <algorithm>
#include <future>

#include "cli/common/command.hpp"
#include "cli/common/compute.hpp"
#include "cli/common/console.hpp"
#include "cli/idw/grid_options.hpp"
#include "cli/idw/inputs.hpp"
#include "cli/idw/job.hpp"
#include "cli/idw/output.hpp"
#include "cli/idw/report.hpp"
#include "cli/idw/weights.hpp"
#include "geo/crs.hpp"
#include "geo/far_targets.hpp"

namespace clarion::cli {

namespace {

namespace fs = std::filesystem;

class IdwCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"Interpolate scattered samples by inverse distance",
                {"clarion idw samples.csv -o grid.csv --size 200x100 --power 2"}};
    }

    [[nodiscard]] std::vector<Option> options() override {
        std::vector<Option> own{file_option(
            "-o,--output", "The result: .csv, - for standard output, or for a grid .tif or a .png map",
            text_into(output_))};
        for (const auto& group : {inputs_.options(), grid_options(grid_), weights_.options()}) {
            own.insert(own.end(), group.begin(), group.end());
        }
        own.push_back(flag("--cross-validate", "Print the errors of predicting each place from the others",
                           cross_validates_));
        own.push_back(flag("--json", "Print those errors as JSON", json_));
        return compute_.after(std::move(own));
    }

    void run() override {
        try {
            interpolate();
        } catch (const geo::RequestError& error) {
            throw UsageError(error.what());
        }
    }

private:
    void interpolate() {
        check_options();
        std::optional<IdwOutput> output;
        if (output_) output.emplace(*output_, format());
        ProfileReport report(compute_);
        // GDAL loads while the samples are read and the driver starts.
        std::future<void> loading = std::async([wanted = output_ && format() == IdwFormat::geotiff] {
            if (wanted) io::load<io::Gis>();
        });

        const geo::Inputs inputs = inputs_.read(/*has_grid=*/output_ && !inputs_.has_targets());
        weights_.check_against(inputs.known.coordinates.rows());
        warn_of_lost_crs(inputs);
        check_axes(inputs);
        std::optional<Grid> grid;
        if (output && !inputs.targets) {
            grid = inputs.like ? inputs.like->grid : grid_.grid_for(inputs.samples(), inputs.lonlat, tell);
            if (inputs.like)
                geo::check_given_grid(*grid, inputs.samples().columns, inputs.is_grid_in_degrees());
            output->check_room(*grid, inputs.samples(), weights_.idw.precision);
        }
        geo::warn_of_far_targets(inputs, grid_.extent, tell);
        std::optional<geo::Clip> clip;
        if (inputs_.clip) clip.emplace(*inputs_.clip, inputs, tell);
        const DeviceGroup group = compute_.choose_devices();
        loading.get();
        const auto writer = grid ? output->start_grid(*grid, inputs, weights_.idw.precision) : nullptr;

        report.watch(group);
        IdwJob job(group, inputs, clip, weights_.idw, compute_.validate);
        std::vector<ColumnErrors> errors;
        if (weights_.chooses_power) errors = job.choose_power();
        if (cross_validates_) {
            if (errors.empty()) errors = job.cross_validate();
            if (compute_.validate) job.validate_leave_one_out();
            print((json_ ? errors_json : errors_table)(inputs.known.values.names, errors, job.power()));
        }
        if (grid) job.interpolate_on(*grid, *writer);
        if (inputs.targets) job.interpolate_at_targets(*output);
        report.finish();
        if (output) output->commit();
    }

    [[nodiscard]] IdwFormat format() const {
        return idw_format(*output_, /*is_grid=*/!inputs_.has_targets());
    }

    void check_options() const {
        weights_.check();
        inputs_.check();
        check_task();
        check_targets();
        grid_.check();
        const std::vector<fs::path> inputs = inputs_.files();
        const bool has_file = output_ && output_ != "-";
        for (const fs::path& input : inputs) {
            if (has_file && would_replace(*output_, input)) {
                throw UsageError(fmt::format("--output: '{}' is an input and would be lost", input.string()));
            }
            if (has_file) check_is_no_sidecar(input, *output_);
        }
        compute_.check_trace_spares(inputs, has_file ? *output_ : "/dev/stdout");
    }

    void check_task() const {
        if (json_ && !cross_validates_) throw UsageError("--json goes with --cross-validate");
        if (!output_ &&
            (!cross_validates_ || inputs_.has_targets() || grid_.any() || inputs_.like || inputs_.clip)) {
            throw UsageError(cross_validates_
                                 ? "--at, --clip and a grid need --output; --cross-validate alone does not"
                                 : "--output is required, unless --cross-validate is all that is wanted");
        }
        if (cross_validates_ && output_ == "-") {
            throw UsageError("--cross-validate prints to standard output, so --output needs a file");
        }
    }

    void check_targets() const {
        if (std::ranges::count(
                std::array{inputs_.has_targets(), grid_.size.has_value(), grid_.cell.has_value()}, true) >
            1) {
            throw UsageError("say where to interpolate with only one of --at, --size and --cell");
        }
        if (inputs_.like && (inputs_.has_targets() || grid_.any()))
            throw UsageError(
                "--like gives the whole grid, so it goes without --at, --size, --cell and --extent");
        if (inputs_.has_targets() && grid_.extent)
            throw UsageError("--extent goes with a grid, not with --at");
        if (output_ && !inputs_.has_targets() && inputs_.columns.coordinates.size() == 3) {
            throw UsageError("a grid has two dimensions; list three-dimensional targets in a file for --at");
        }
    }

    void warn_of_lost_crs(const geo::Inputs& inputs) const {
        const bool has_no_effect = inputs_.crs && inputs.crs && !inputs.lonlat && !inputs.known.crs &&
                                   inputs.moved_targets.empty() && !inputs.like && !inputs_.clip &&
                                   inputs.scale == std::array{1.0, 1.0, 1.0};
        if (has_no_effect && output_ && format() == IdwFormat::csv) {
            tell("warning: --crs is not stored, since CSV has no place for it, and nothing is reprojected");
        }
    }

    /// Whatever has a north needs to know which coordinate is x. Three columns without a header are x, y and
    /// a value by convention, which holds until there is a reference system.
    void check_axes(const geo::Inputs& inputs) const {
        const io::SampleCoordinates& source = inputs.known.source;
        const bool is_nameless = source.has_presumed_order && source.has_header;
        if (inputs_.clip || inputs.like) {
            if (source.has_header || inputs.crs)
                geo::check_order_is_known(inputs.known, "they meet those of another file");
        } else if (output_ && format() != IdwFormat::csv) {
            if (is_nameless || (inputs.crs && format() == IdwFormat::geotiff))
                geo::check_order_is_known(inputs.known, "a raster has north at the top");
        }
    }

    std::optional<fs::path> output_;
    InputOptions inputs_;
    geo::GridRequest grid_;
    WeightOptions weights_;
    bool cross_validates_ = false;
    bool json_ = false;
    ComputeOptions compute_;
};

}  // namespace

std::unique_ptr<Command> idw_command() {
    return std::make_unique<IdwCommand>();
}

}  // namespace clarion::cli
