#include "replay/tuner.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <cstring>

#include "base/process.hpp"
#include "replay/trial_worker.hpp"

namespace clarion::replay {

std::vector<Trial> tune(const LaunchSpec& spec, const TuningSpace& space, const TuningCallbacks& callbacks) {
    void* memory = mmap(nullptr, sizeof(Ledger), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    const std::shared_ptr<Ledger> ledger(static_cast<Ledger*>(memory),
                                         [](Ledger* held) { munmap(held, sizeof *held); });
    ledger->start = std::chrono::steady_clock::now();
    const auto tell_progress = [&] {
        if (ledger->count > 0) callbacks.progress(ledger->so_far());
    };
    // A worker that ends early is followed by another.
    while (!ledger->is_finished) {
        const std::size_t before = ledger->count;
        const int status = base::run_forked(
            "tune in", [&] { continue_trials(spec, space, callbacks, *ledger); }, tell_progress);
        if (ledger->count == before && !ledger->is_finished)
            throw Error("tuning cannot go on: a candidate that was right does not run a second time");
        Trial& last = ledger->so_far().back();
        if (last.outcome != Trial::Outcome::right && last.remark[0] == '\0') {
            set_remark(last, !WIFSIGNALED(status) ? "the driver ended the process"
                             : WTERMSIG(status) == SIGALRM
                                 ? fmt::format("stopped after {} s", ledger->patience)
                                 : strsignal(WTERMSIG(status)));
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
