#pragma once

#include <clarion/context.hpp>

#include "ops/idw/passes.hpp"

#include <list>
#include <memory>
#include <vector>

namespace clarion::detail::shepard {

/// One call of the library, on checked arguments that outlive it.
struct Request {
    const Context& context;
    const Device& device;  ///< The context's own, or a lesser one to keep within.
    const Samples& samples;
    const Places& targets;
    IdwOptions options;
    Progress progress;
    bool leave_one_out = false;
};

/// Cuts a request into jobs, and takes its targets through each job's passes.
class Interpolation {
public:
    explicit Interpolation(const Request& request);

    /// The results for some rows of the request's targets. The last rows complete the progress.
    std::vector<double> run(std::size_t top, std::size_t height, std::vector<double> spare_memory = {});
    std::vector<double> run() { return run(0, request_.targets.height()); }

private:
    struct Stages {
        Job job;
        bool prepared = false;
        std::unique_ptr<SumPass> sum;
        std::unique_ptr<SearchPass> search;
    };

    void add_jobs(const ColumnSet& set, std::size_t most_columns);
    void run_stages(Stages& stages, const Batch& batch) const;

    Request request_;
    std::vector<ColumnSet> sets_;
    std::list<Stages> jobs_;
    ProgressMeter meter_{{}, 1};
};

}  // namespace clarion::detail::shepard
