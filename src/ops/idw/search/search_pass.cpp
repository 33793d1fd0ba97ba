#include "ops/idw/search/careful_pass.hpp"
#include "ops/idw/search/host_search.hpp"
#include "ops/idw/search/tree_search.hpp"

#include <numeric>

namespace clarion::detail::shepard {
namespace {

/// Scattered targets are listed, and ordered by place, so many at a time.
constexpr std::size_t most_listed = 1 << 20;

/// The host sums this many pairs of a sample and a target in a few milliseconds, and needs no program built.
constexpr std::size_t most_pairs_on_host = 1 << 17;

/// Sends each target down the quickest path that can settle it: the careful pass, the tree on the device or
/// the tree on the host. Each is prepared when it is first needed.
class NeighbourSearch final : public SearchPass {
public:
    NeighbourSearch(const Context& context, const Device& device, const Job& job)
        : context_(context),
          device_(device),
          job_(job),
          measure_(job.options),
          scaled_(plan_device_measure(device, job, measure_)) {}

    void run(const Batch& batch) override {
        const std::size_t count = batch.targets.size();
        // A small batch of a large job is not worth the careful pass's program.
        if (scaled_ && !is_handful(job_.targets.size())) tree();
        if (scaled_ && !is_handful(count) && on_device().suits_grid(batch.targets)) {
            run_on_host(batch, on_device().run_grid(batch));
            return;
        }
        TargetList targets;
        for (std::size_t first = 0; first < count; first += most_listed) {
            targets.resize(std::min(most_listed, count - first));
            std::iota(targets.begin(), targets.end(), first);
            run_list(batch, targets);
        }
    }

    void run(const Batch& batch, std::span<std::size_t> targets) override {
        if (targets.size() * job_.rows.size() <= most_pairs_on_host) return run_on_host(batch, targets);
        for (std::size_t first = 0; first < targets.size(); first += most_listed) {
            run_list(batch, targets.subspan(first, std::min(most_listed, targets.size() - first)));
        }
    }

private:
    [[nodiscard]] bool is_handful(std::size_t count) const {
        return tree_ == nullptr && summed_without_tree_ + count <= CarefulPass::most_targets(device_, job_);
    }

    void run_list(const Batch& batch, std::span<std::size_t> targets) {
        if (!scaled_) {
            run_on_host(batch, targets);
        } else if (is_handful(targets.size())) {
            if (!careful_) careful_.emplace(context_, device_, job_, measure_, *scaled_);
            summed_without_tree_ += targets.size();
            run_on_host(batch, careful_->run(batch, targets));
        } else {
            run_on_host(batch, on_device().run_list(batch, targets));
        }
    }

    void run_on_host(const Batch& batch, std::span<const std::size_t> targets) {
        if (!targets.empty()) search_on_host(job_, measure_, tree(), batch, targets);
    }

    const BalancedTree& tree() {
        if (tree_ == nullptr) {
            careful_.reset();
            tree_ = &job_.preparations.get<BalancedTree>({}, job_, measure_);
        }
        return *tree_;
    }

    TreeSearch& on_device() {
        if (!on_device_)
            on_device_.emplace(context_, plan_search(device_, job_, *scaled_), job_, measure_, *scaled_,
                               tree());
        return *on_device_;
    }

    const Context& context_;
    const Device& device_;
    const Job& job_;
    Measure measure_;
    std::optional<DeviceMeasure> scaled_;
    std::size_t summed_without_tree_ = 0;
    std::optional<CarefulPass> careful_;
    const BalancedTree* tree_ = nullptr;
    std::optional<TreeSearch> on_device_;
};

}  // namespace

std::unique_ptr<SearchPass> make_search_pass(const Context& context, const Device& device, const Job& job) {
    return std::make_unique<NeighbourSearch>(context, device, job);
}

}  // namespace clarion::detail::shepard
