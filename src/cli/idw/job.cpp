#include "cli/idw/job.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/common/console.hpp"
#include "cli/common/progress_bar.hpp"
#include "cli/idw/accuracy.hpp"
#include "cli/idw/report.hpp"
#include "geo/grid.hpp"

namespace clarion::cli {

IdwJob::IdwJob(const DeviceGroup& group, const geo::Inputs& inputs, const std::optional<geo::Clip>& clip,
               const IdwOptions& options, bool validates)
    : group_(group), inputs_(inputs), clip_(clip), options_(options), validates_(validates), metric_(inputs) {
    options_.lonlat = inputs.lonlat;
}

PowerChoice IdwJob::best_power() const {
    try {
        return idw_best_power(group_, samples_, measured(), ProgressBar("choosing the power").progress());
    } catch (const ArgumentError&) {
        if (std::ranges::max(cross_validate(), {}, &ColumnErrors::count).count > 0) throw;
        throw Error(
            "--power auto: no place can be predicted from the others; give the power, more "
            "places with values, a larger --radius or a smaller --min-points");
    }
}

std::vector<ColumnErrors> IdwJob::choose_power() {
    PowerChoice choice = best_power();
    options_.power = choice.power;
    tell(fmt::format("chose --power {} by cross-validation{}", choice.power,
                     choice.at_limit ? fmt::format("; it is an end of the range tried, {} to {}",
                                                   min_chosen_idw_power, max_chosen_idw_power)
                                     : ""));
    return std::move(choice.errors);
}

std::vector<ColumnErrors> IdwJob::cross_validate() const {
    return idw_cross_validate(group_, samples_, measured(), ProgressBar("cross-validating").progress());
}

void IdwJob::validate_leave_one_out() const {
    IdwValidation validation(samples_, names_, measured(), inputs_.known.coordinates.rows());
    validation.add(idw_leave_one_out(group_, samples_, measured(), ProgressBar("validating").progress()));
    validation.finish_leave_one_out();
}

std::vector<double> IdwJob::values_at(const Targets& targets, const Progress& progress) const {
    std::vector<double> storage;
    const Targets scaled = metric_.scaled(targets, storage);
    std::vector<double> values = idw(group_, samples_, scaled, measured(), progress);
    if (validates_) {
        IdwValidation validation(samples_, names_, measured(), values.size() / samples_.columns);
        validation.add(values);
        validation.finish(scaled);
    }
    return values;
}

void IdwJob::interpolate_at_targets(const IdwOutput& output) const {
    const std::span<const double> places = inputs_.places().coordinates;
    std::vector<double> values = values_at({places}, ProgressBar("interpolating").progress());
    const std::size_t outside = clip_ ? clip_->blank_outside({places.begin(), places.end()}, values) : 0;
    if (clip_) clip_->report(outside, values.size() / samples_.columns);
    output.write_points(inputs_, values);
    GapCount gaps(names_);
    gaps.add(values);
    gaps.tell_of(options_, outside);
}

void IdwJob::compute_rows(const Grid& grid, const RowTaker& take) const {
    const Grid scaled = metric_.scaled(grid);
    IdwValidation validation(samples_, names_, measured(), grid.width * grid.height);
    const auto check_and_take = [&](const GridRows& rows) {
        if (validates_) validation.add(rows.values);
        take(rows);
    };
    idw_in_rows(group_, samples_, scaled, measured(), check_and_take,
                ProgressBar("interpolating").progress());
    if (validates_) validation.finish(scaled);
}

/// In the samples' system, the cells are scattered targets.
void IdwJob::compute_moved_rows(const Grid& grid, const RowTaker& take) const {
    constexpr std::size_t values_at_once = std::size_t{1} << 22;
    const std::size_t step = std::max<std::size_t>(1, values_at_once / (grid.width * samples_.columns));
    ProgressBar bar("interpolating");
    const Progress whole = bar.progress();
    for (std::size_t top = 0; top < grid.height; top += step) {
        const std::size_t height = std::min(step, grid.height - top);
        const std::vector<double> places = geo::reprojected_centres(inputs_, top, height);
        const Progress part = [&](double share) {
            const double rows_done = static_cast<double>(top) + share * static_cast<double>(height);
            if (whole) whole(rows_done / static_cast<double>(grid.height));
        };
        const std::vector<double> values = values_at({places}, part);
        take({top, height, values});
    }
}

void IdwJob::interpolate_on(const Grid& grid, io::GridWriter& writer) const {
    GapCount gaps(names_);
    std::size_t outside = 0;
    std::vector<double> clipped;
    const auto take = [&](GridRows rows) {
        if (clip_) {
            clipped.assign(rows.values.begin(), rows.values.end());
            outside += clip_->blank_outside(geo::centres_in_rows(grid, rows.top, rows.height), clipped);
            rows.values = clipped;
        }
        gaps.add(rows.values);
        writer.add(rows);
    };
    if (inputs_.moves_cells) {
        compute_moved_rows(grid, take);
    } else {
        compute_rows(grid, take);
    }
    if (clip_) clip_->report(outside, grid.width * grid.height);
    writer.finish();
    gaps.tell_of(options_, outside);
}

}  // namespace clarion::cli
