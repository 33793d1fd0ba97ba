#include "cli/common/compute.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>

#include <algorithm>

#include "base/text.hpp"
#include "cli/common/console.hpp"

namespace clarion::cli {

Option ComputeOptions::device_option() {
    return {.names = "--device",
            .value = "DEVICE",
            .help = "gpu, cpu, all, an index or part of a name (default: CLARION_DEVICE, else the best)",
            .read = text_into(device),
            .suggest = [] {
                return std::vector<std::string>{"gpu", "cpu", "all"};
            }};
}

std::vector<Option> ComputeOptions::after(std::vector<Option> own) {
    own.push_back(device_option());
    own.push_back(flag("--profile", "Print the time of each kernel and transfer", profile));
    own.push_back(
        file_option("--trace", "Write those times as a trace that Perfetto opens", text_into(trace)));
    own.push_back(flag("--validate", "Check the result against plain C++", validate));
    return own;
}

void ComputeOptions::check_trace_spares(std::span<const std::filesystem::path> inputs,
                                        const std::filesystem::path& output) const {
    if (!trace) return;
    for (const std::filesystem::path& input : inputs) check_spares(*trace, input, "an input", "--trace: ");
    check_spares(*trace, output, "the output", "--trace: ");
}

bool ComputeOptions::device_is_chosen() const {
    return device || !base::environment("CLARION_DEVICE").empty();
}

bool ComputeOptions::all_are_chosen() const {
    return means_all_devices(device.value_or(base::environment("CLARION_DEVICE")));
}

const Device& ComputeOptions::choose_device() const {
    if (all_are_chosen()) return find_device("");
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

DeviceGroup ComputeOptions::choose_devices() const {
    if (!all_are_chosen()) return Context(choose_device());
    DeviceGroup all("all", [](const DeviceFailure& failure) { tell("warning: " + failure.message); });
    for (const std::string& problem : driver_problems()) tell("warning: " + problem);
    return all;
}

Option rounding_option(Rounding& target) {
    return {"--rounding", "nearest|down", "How a blur's mean becomes a whole number (default: nearest)",
            choice_into<Rounding>(target, {{"nearest", Rounding::nearest}, {"down", Rounding::down}})};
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

void ProfileReport::watch(const DeviceGroup& group) {
    for (const Context& context : group.contexts()) {
        const std::size_t before = watched_.size();
        watch(context);
        if (group.contexts().size() == 1 || watched_.size() == before) continue;
        // Devices have clocks of their own. A command on each at one moment lines up their tracks.
        try {
            const Event marker = context.allocate<char>(1).fill(0);
            watched_.back().has_marker = true;
            marker.wait();
        } catch (const Error&) {
            // The job will tell of this device.
        }
    }
}

void ProfileReport::finish() {
    std::vector<Timing> timings;
    std::string idle;
    for (const Watched& watched : watched_) {
        try {
            const std::vector<Timing> own = watched.profiler.timings();
            const auto first = own.begin() + (watched.has_marker ? 1 : 0);
            timings.insert(timings.end(), first, own.end());
            if (first == own.end() && watched_.size() > 1) idle += watched.device + "\n  took no part\n";
        } catch (const Error& error) {
            if (watched_.size() == 1) throw;
            tell(fmt::format("warning: {} has no profile: {}", watched.device, error.what()));
        }
    }
    if (print_table_) print_aside(profile_table(timings) + idle);
    if (trace_) {
        trace_->write(profile_trace(timings));
        trace_->commit();
    }
}

}  // namespace clarion::cli
