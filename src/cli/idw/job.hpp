#pragma once

#include <clarion/idw_cross_validation.hpp>

#include <functional>
#include <optional>
#include <vector>

#include "cli/idw/output.hpp"
#include "geo/clip.hpp"
#include "geo/metric.hpp"

namespace clarion::cli {

/// The computing that `clarion idw` does once its options and inputs have passed. They must outlive it.
class IdwJob {
public:
    IdwJob(const DeviceGroup& group, const geo::Inputs& inputs, const std::optional<geo::Clip>& clip,
           const IdwOptions& options, bool validates);

    [[nodiscard]] double power() const { return options_.power; }

    /// Gives the errors at the power that it chose.
    std::vector<ColumnErrors> choose_power();

    [[nodiscard]] std::vector<ColumnErrors> cross_validate() const;
    void validate_leave_one_out() const;

    void interpolate_at_targets(const IdwOutput& output) const;
    void interpolate_on(const Grid& grid, io::GridWriter& writer) const;

private:
    using RowTaker = std::function<void(const GridRows&)>;

    /// The options as the library takes them.
    [[nodiscard]] IdwOptions measured() const { return metric_.scaled(options_); }

    [[nodiscard]] PowerChoice best_power() const;
    [[nodiscard]] std::vector<double> values_at(const Targets& targets, const Progress& progress) const;
    void compute_rows(const Grid& grid, const RowTaker& take) const;
    void compute_moved_rows(const Grid& grid, const RowTaker& take) const;

    const DeviceGroup& group_;
    const geo::Inputs& inputs_;
    const std::optional<geo::Clip>& clip_;
    IdwOptions options_;
    bool validates_;
    geo::Metric metric_;
    const Samples& samples_ = metric_.samples();
    std::span<const std::string> names_ = inputs_.known.values.names;
};

}  // namespace clarion::cli
