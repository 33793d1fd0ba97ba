#pragma once

#include "ops/idw/passes.hpp"
#include "ops/idw/search/device_tree.hpp"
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

    [[nodiscard]] std::vector<Rectangle> windows_of(const Places& grid) const;

    /// Adds the targets that are not settled to `unsettled`. True if one launch was enough.
    bool run_window(const Batch& batch, const Rectangle& cells, TargetList& unsettled);

    /// Gives each window one launch, without waiting for it. Returns the targets that this did not settle.
    TargetList skim_windows(const Batch& batch, std::span<const Rectangle> windows);

    // Both fill `part` with the targets' coordinates from number `first` on, as idw_search.cl takes them.
    void put_grid(const Places& grid, const Rectangle& cells, std::size_t first,
                  std::span<double> part) const;
    void put_list(const Places& places, std::span<const std::size_t> targets, std::size_t first,
                  std::span<double> part) const;
    [[nodiscard]] double scaled(std::size_t axis, double coordinate) const;

    void launch(const Raster& raster, const Buffer<double>& planes, const Buffer<double>& means,
                bool resumes);

    /// Launches until every target has its means. True if once was enough.
    bool search(const Raster& raster, const Buffer<double>& planes, const Buffer<double>& means,
                ProgressMeter& meter);

    const Context& context_;
    const Job& job_;
    const Measure& measure_;
    const DeviceMeasure& scaled_;
    SearchPlan plan_;
    Kernel kernel_;

    DeviceTree tree_;
    Buffer<cl_uchar> stages_;
    Buffer<double> saved_;
    Buffer<cl_uint> some_unfinished_;
};

}  // namespace clarion::detail::shepard
