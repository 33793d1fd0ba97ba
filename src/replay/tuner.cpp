#include "replay/tuner.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <cstring>

#include "base/process.hpp"
#include "replay/trial_worker.hpp"

namespace clarion::replay {

std::vector<Macros> variants_of(const std::map<std::string, std::vector<std::string>>& values,
                                const Macros& defined) {
    constexpr std::size_t most_variants = 1024;
    std::vector<Macros> variants(1);
    for (auto [name, tried] : values) {
        if (const auto start = defined.find(name); start != defined.end()) {
            std::erase(tried, start->second);
            tried.insert(tried.begin(), start->second);
        }
        if (variants.size() * tried.size() > most_variants)
            throw ArgumentError(fmt::format("the combinations are over the limit of {}", most_variants));
        std::vector<Macros> more;
        for (const Macros& variant : variants) {
            for (const std::string& value : tried) more.emplace_back(variant)[name] = value;
        }
        variants = std::move(more);
    }
    return variants;
}

std::vector<Trial> tune(const LaunchSpec& spec, const TuningSpace& space, const TuningCallbacks& callbacks) {
    if (space.variants.empty()) throw ArgumentError("tuning needs at least one variant");
    void* memory = mmap(nullptr, sizeof(Ledger), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    const std::shared_ptr<Ledger> ledger(static_cast<Ledger*>(memory),
                                         [](Ledger* held) { munmap(held, sizeof *held); });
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

LaunchSpec candidate(LaunchSpec spec, const TuningSpace& space, const Trial& trial) {
    for (const auto& [name, value] : space.variants.at(trial.variant)) spec.program.macros[name] = value;
    if (trial.step > 0) spec.group.assign(trial.group.begin(), std::ranges::find(trial.group, 0));
    return spec;
}

const Trial* best_of(std::span<const Trial> trials) {
    const Trial* best = nullptr;
    for (const Trial& trial : trials) {
        if (trial.outcome == Trial::Outcome::right && (best == nullptr || trial.time < best->time))
            best = &trial;
    }
    return best;
}

}  // namespace clarion::replay
