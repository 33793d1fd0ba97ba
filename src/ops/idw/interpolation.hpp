#pragma once

#include <clarion/device_group.hpp>

#include "ops/idw/passes.hpp"

#include <list>
#include <memory>
#include <optional>
#include <vector>

namespace clarion::detail::shepard {

/// One call of the library, on checked arguments that outlive it.
struct Request {
    DeviceGroup group;
    std::optional<Device> lesser_device;  ///< One to keep within, in place of each context's own.
    const Samples& samples;
    const Places& targets;
    IdwOptions options;
    Progress progress;
    bool leave_one_out = false;
};

/// Cuts a request into jobs, shares each job's targets among the devices, and takes them through its passes.
class Interpolation {
public:
    explicit Interpolation(const Request& request);

    /// Writes the results for some rows of the request's targets. The last rows complete the progress.
    void run(std::size_t top, std::size_t height, const ResultStore& store);

    /// For all the targets.
    std::vector<double> run();

private:
    /// One job on one device.
    struct Stages {
        bool prepared = false;
        std::unique_ptr<SumPass> sum;
        std::unique_ptr<SearchPass> search;
    };

    struct SharedJob {
        std::unique_ptr<Preparations> preparations;
        Job job;
        std::vector<Stages> members;
    };

    [[nodiscard]] const Device& limits_of(const Device& device) const;
    std::size_t choose_devices();
    void add_jobs(const ColumnSet& set, std::size_t most_columns);
    [[nodiscard]] ShareOptions share_options(const Job& job, const Places& targets);
    void run_part(SharedJob& shared, const Context& context, const Part& part, const Places& targets,
                  const ResultStore& store) const;
    void run_stages(const Context& context, const Job& job, Stages& stages, const Batch& batch) const;

    Request request_;
    std::vector<const Device*> able_;
    std::vector<ColumnSet> sets_;
    std::list<SharedJob> jobs_;
    ProgressMeter meter_{{}, 1};
};

}  // namespace clarion::detail::shepard
