#pragma once

#include "ops/idw/passes.hpp"
#include "ops/idw/search/balanced_tree.hpp"
#include "ops/idw/search/search_plan.hpp"

namespace clarion::detail::shepard {

/// Searches the tree on the device. Both calls return the targets that doubles cannot settle, and count only
/// the others.
class TreeSearch {
public:
    TreeSearch(const Context& context, SearchPlan plan, const Job& job, const Measure& measure,
               const DeviceMeasure& scaled, const BalancedTree& tree);

    /// Whether run_grid() can take these targets.
    [[nodiscard]] bool suits_grid(const Places& targets) const;

    TargetList run_grid(const Batch& batch);

    /// Reorders `targets`.
    TargetList run_list(const Batch& batch, std::span<std::size_t> targets);

private:
    /// The targets of one launch; scattered ones make a single row.
    struct Raster {
        std::size_t width;
        std::size_t height;
        bool is_grid;
    };

    void put(const Point& point, double scale, double* numbers) const;
    void upload_boxes(const BalancedTree& tree);
    void upload_entries(const BalancedTree& tree);
    void stage_axis(const Places& grid, std::size_t axis, std::size_t first, std::size_t count);
    void stage_list(const Places& places, std::span<const std::size_t> targets);
    [[nodiscard]] double staged(std::size_t axis, double coordinate) const;
    void launch(const Raster& raster, bool resumes);

    /// Launches again until every target has its means. True where some of those are infinite.
    bool finish(const Raster& raster, ProgressMeter& meter);

    void store(std::span<const double> means, std::size_t target, std::span<double> results) const;
    [[nodiscard]] bool is_settled(std::size_t target, std::span<const double> results) const;

    const Context& context_;
    const Job& job_;
    const Measure& measure_;
    const DeviceMeasure& scaled_;
    SearchPlan plan_;
    Kernel kernel_;

    cl_uint depth_ = 0;
    Buffer<double> boxes_;
    Buffer<cl_uint> oriented_box_numbers_;
    Buffer<double> oriented_boxes_;
    Buffer<double> sites_;
    Buffer<double> positions_;
    Buffer<cl_uint> rows_;
    Buffer<double> values_;
    Buffer<double> hit_means_;
    Buffer<double> multiplicities_;  ///< Empty unless the tree merges coincident samples.

    std::vector<double> planes_;
    std::vector<double> means_;
    Buffer<double> device_planes_;
    Buffer<double> device_means_;
    Buffer<cl_uchar> stages_;
    Buffer<double> saved_;
    Buffer<cl_uint> flags_;
};

}  // namespace clarion::detail::shepard
