#include "cli/replay/replayer.hpp"

#include <fmt/format.h>

#include "base/inert_text.hpp"
#include "cli/common/compiler_log.hpp"
#include "cli/common/console.hpp"
#include "cli/common/sizes.hpp"
#include "cli/replay/listing.hpp"
#include "replay/from_capture.hpp"

namespace clarion::cli {

namespace {

constexpr std::size_t default_timed_runs = 5;

struct Verdict {
    bool matches = true;
    std::string text;
};

Verdict verdict_on(const replay::BoundLaunch& launch, const replay::LaunchSpec& spec) {
    if (const auto overrun = launch.overrun()) return {false, base::inert(in_command_terms(*overrun))};
    if (spec.expectations.size() < spec.storage.size())
        return {false, "ran, but it never ended when it was captured, so there is nothing to compare with"};
    std::string differences;
    std::optional<double> worst;
    for (const auto& [index, operand] : launch.operands()) {
        if (!operand.expectation) continue;
        const Comparison found = operand.compared_with(*operand.expectation->values, spec.tolerance);
        if (!found.passed()) differences += "\n  " + base::inert(in_command_terms(found.summary));
        if (!found.summary.empty()) worst = std::max(worst.value_or(0), found.worst_error);
    }
    if (!differences.empty()) return {false, "differs" + differences};
    if (!worst) return {true, "same bytes"};
    return {true,
            *worst == 0 ? "same values" : fmt::format("within the tolerance; worst error {:.3g}", *worst)};
}

}  // namespace

void Replayer::compare_all() {
    std::vector<std::string> failed;
    for (const std::size_t index : request_.chosen()) {
        const std::string label = launch_label(request_.folder().manifest(), index);
        try {
            if (compare(index, label)) continue;
        } catch (const UsageError&) {
            throw;
        } catch (const captured::BadCapture&) {
            throw;
        } catch (const Error& error) {
            print(fmt::format("{}: does not run: {}\n", label, base::inert(error.what())));
        }
        failed.push_back(label);
    }
    if (failed.empty()) return;
    if (request_.chosen().size() == 1) throw Error(failed.front() + " does not match the capture");
    throw Error(fmt::format("{} is the first that does not match the capture; {} of {} do{} not",
                            failed.front(), failed.size(), request_.chosen().size(),
                            failed.size() == 1 ? "es" : ""));
}

bool Replayer::compare(std::size_t index, const std::string& label) {
    replay::LaunchSpec original = request_.original(index);
    options_.apply_to(original);
    replay::LaunchSpec spec = request_.changed(original);
    request_.set_range(spec);

    const std::string devices =
        fmt::format("captured on {}; replaying on {}", device_text(recorded_device(spec)),
                    context_for(spec).device().label());
    if (std::exchange(devices_told_, devices) != devices) tell(devices);

    if (options_.tools->has_check("uninit")) run_unwritten(spec, label);
    replay::BoundLaunch launch = bind(spec, !request_.has_changes());
    explain_crashes(label);
    launch.run();
    const Verdict verdict = verdict_on(launch, spec);
    print(fmt::format("{}: {}\n", label, verdict.text));
    if (options_.repeats == 0 && (!request_.has_changes() || options_.is_watched())) return verdict.matches;

    time(launch, original, label);
    if (!verdict.matches) return false;
    // A race may show only now and then.
    const Verdict later = verdict_on(launch, spec);
    if (!later.matches) print(fmt::format("{}, run again: {}\n", label, later.text));
    return later.matches;
}

/// A run for the checker alone: where the kernel does not write, its results are whatever the memory held.
void Replayer::run_unwritten(replay::LaunchSpec spec, const std::string& label) {
    const std::vector<captured::Storage>& recorded = spec.recording->launch.storages;
    if (std::ranges::none_of(recorded, &captured::Storage::is_unwritten)) return;
    for (std::size_t i = 0; i < recorded.size(); ++i)
        spec.storage[i].is_left_unwritten = recorded[i].is_unwritten;
    replay::BoundLaunch launch = bind(spec, !request_.has_changes());
    explain_crashes(label);
    launch.run();
}

void Replayer::time(replay::BoundLaunch& launch, const replay::LaunchSpec& original,
                    const std::string& label) {
    const bool has_ended = original.expectations.size() == original.storage.size();
    std::optional<replay::BoundLaunch> rival;
    if (request_.has_changes() && has_ended && !options_.is_watched()) {
        try {
            rival.emplace(bind(original, true));
            explain_crashes("the original of " + label);
            rival->run();
            explain_crashes(label);
        } catch (const Error& error) {
            rival.reset();
            print(fmt::format("  the original does not run: {}\n", base::inert(error.what())));
        }
    }
    // In turns, so that both meet the same load and clock.
    std::vector<Milliseconds> times;
    std::vector<Milliseconds> rival_times;
    while (times.size() < (options_.repeats > 0 ? options_.repeats : default_timed_runs)) {
        times.push_back(launch.run());
        if (rival) rival_times.push_back(rival->run());
    }
    if (!rival) return print(fmt::format("  {}\n", statistics_of(times)));
    print(fmt::format("  original: {}\n  changed:  {}\n", statistics_of(rival_times), statistics_of(times)));
    if (const Milliseconds median = replay::median_of(times); median.count() > 0)
        print(fmt::format("  speed-up: {:.2f}\n", replay::median_of(rival_times) / median));
}

void Replayer::tune_all() {
    for (const std::size_t index : request_.chosen()) {
        const std::string label = launch_label(request_.folder().manifest(), index);
        replay::LaunchSpec spec = request_.changed(request_.original(index));
        options_.apply_to(spec);
        if (spec.expectations.empty()) throw Error(label + " has no recorded result to tune against");
        print(label + ":\n");
        const auto launch_aloud = [&](replay::LaunchSpec untuned) {
            request_.set_range(untuned);
            bind(untuned, false).run();
        };
        const std::string& local = request_.local();
        std::ignore = options_.tuning.tune({
            .spec = spec,
            .callbacks = {
                .context = [&] { return context_for(spec); },
                .build = [&](const Context& context,
                             const replay::ProgramSpec& program) { return build(context, spec, program); },
                .set_range = std::bind_front(&ReplayRequest::set_range, &request_)},
            .local = local,
            .searches_groups =
                !uses_any(local, spec.program.macros) && !uses_any(local, options_.tuning.varied()),
            .repeats = options_.repeats,
            .launch_aloud = launch_aloud,
            .reword = in_command_terms,
        });
    }
}

const captured::Device& Replayer::recorded_device(const replay::LaunchSpec& spec) const {
    return request_.folder().manifest().devices[spec.recording->launch.device];
}

Context Replayer::context_for(const replay::LaunchSpec& spec) {
    const captured::Device& recorded = recorded_device(spec);
    for (const Device& device : devices()) {
        if (!compute_.device_is_chosen() && device.name == recorded.name &&
            device.platform_name == recorded.platform)
            return Context(device);
    }
    if (chosen_ == nullptr) chosen_ = &compute_.choose_device();
    return Context(*chosen_);
}

Program Replayer::build(const Context& context, const replay::LaunchSpec& spec,
                        const replay::ProgramSpec& program) const {
    const bool is_at_home = context.device().platform_name == recorded_device(spec).platform;
    return replay::build(context, is_at_home ? program : replay::without_vendor_options(program));
}

replay::BoundLaunch Replayer::bind(const replay::LaunchSpec& spec, bool is_original) {
    const Context context = context_for(spec);
    const auto build_aloud = [&] {
        try {
            return build(context, spec, spec.program);
        } catch (const BuildError& error) {
            // Quoting opens the files that a log names, which a capture must not choose.
            print_aside(request_.has_source() && !is_original ? log_for_editors(error.log(), {})
                                                              : error.log() + '\n');
            throw Error(fmt::format("its program does not compile for {}: {}", context.device().label(),
                                    status_name(error.status())));
        }
    };
    // A future keeps a failure too.
    std::shared_future<Program>& program =
        programs_[{spec.recording->launch.program, context.device().handle, is_original}];
    if (!program.valid()) program = std::async(std::launch::deferred, build_aloud);
    return {context, program.get(), spec};
}

}  // namespace clarion::cli
