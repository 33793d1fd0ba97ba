#include "replay/tuner.hpp"

#include <fmt/core.h>

#include "base/system/workers.hpp"
#include "replay/trial_worker.hpp"

namespace clarion::replay {

std::vector<Trial> tune(const LaunchSpec& spec, const TuningSpace& space, const TuningCallbacks& callbacks) {
    const base::Workers workers(sizeof(Ledger));
    auto* const ledger = static_cast<Ledger*>(workers.memory());
    if (ledger->count == 0) ledger->start = std::chrono::steady_clock::now();
    const auto tell_progress = [&] {
        if (ledger->count > 0) callbacks.progress(ledger->so_far());
    };
    // A worker that ends early is followed by another.
    while (!ledger->is_finished) {
        const std::size_t before = ledger->count;
        const base::Workers::End end = workers.run(
            "tune in", [&] { continue_trials(spec, space, callbacks, *ledger); }, tell_progress);
        if (ledger->count == before && !ledger->is_finished)
            throw Error("tuning cannot go on: a candidate that was right does not run a second time");
        Trial& last = ledger->so_far().back();
        if (last.outcome != Trial::Outcome::right && last.remark[0] == '\0') {
            set_remark(last, end.timed_out       ? fmt::format("stopped after {} s", ledger->patience)
                             : end.crash.empty() ? "the driver ended the process"
                                                 : end.crash);
        }
        if (spec.expectations.empty() && ledger->trials.front().outcome != Trial::Outcome::right) break;
    }
    return {ledger->so_far().begin(), ledger->so_far().end()};
}

LaunchSpec spec_of(LaunchSpec spec, const TuningSpace& space, const Candidate& candidate) {
    for (const auto& [name, value] : space.variants.macros(candidate.variant))
        spec.program.macros[name] = value;
    const Group& group = candidate.group;
    if (group != Group{}) spec.group.assign(group.begin(), std::ranges::find(group, 0));
    return spec;
}

}  // namespace clarion::replay
