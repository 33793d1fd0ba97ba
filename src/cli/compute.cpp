#include "cli/compute.hpp"

#include <algorithm>

#include "cli/console.hpp"
#include "runtime/text.hpp"

namespace clarion::cli {

std::vector<Option> ComputeOptions::after(std::vector<Option> own) {
    own.push_back({"--device", "DEVICE",
                   "gpu, cpu, an index or part of a name (default: CLARION_DEVICE, else the best)",
                   text_into(device)});
    own.push_back(flag("--profile", "Print the time of each kernel and transfer", profile));
    own.push_back({"--trace", "FILE", "Write those times as a trace that Perfetto opens", text_into(trace)});
    own.push_back(flag("--validate", "Check the result against plain C++", validate));
    return own;
}

void ComputeOptions::check_trace_spares(std::span<const std::filesystem::path> inputs,
                                        const std::filesystem::path& output) const {
    if (!trace) return;
    const auto refuse = [name = trace->string()](const std::string& role) {
        throw UsageError("--trace: '" + name + "' is " + role + " and would be lost; name another file");
    };
    for (const std::filesystem::path& input : inputs) {
        if (would_replace(*trace, input)) refuse("an input");
    }
    if (would_replace(*trace, output)) refuse("the output");
}

bool ComputeOptions::device_is_chosen() const {
    return device || !detail::environment("CLARION_DEVICE").empty();
}

const Device& ComputeOptions::choose_device() const {
    if (device) {
        platforms();  // Having no driver at all is not the command line's fault.
        try {
            return find_device(*device);
        } catch (const Error& error) {
            throw UsageError(std::string("--device: ") + error.what());
        }
    }
    const Device& best = default_device();
    if (!device_is_chosen() && best.type != DeviceType::gpu) {
        for (const std::string& problem : driver_problems()) tell("warning: " + problem);
    }
    return best;
}

ProfileReport::ProfileReport(const ComputeOptions& options) : print_table_(options.profile) {
    if (options.trace) trace_.emplace(*options.trace);
}

void ProfileReport::watch(const Context& context) {
    const bool wanted = print_table_ || trace_;
    if (wanted && std::ranges::count(watched_, context.queue_handle(), &Watched::queue) == 0) {
        watched_.emplace_back(context);
    }
}

void ProfileReport::finish() {
    std::vector<Timing> timings;
    for (const Watched& watched : watched_) {
        std::ranges::move(watched.profiler.timings(), std::back_inserter(timings));
    }
    if (print_table_) print_aside(profile_table(timings));
    if (trace_) {
        trace_->write(profile_trace(timings));
        trace_->commit();
    }
}

}  // namespace clarion::cli
