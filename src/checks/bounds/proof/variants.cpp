#include "checks/bounds/proof/variants.hpp"

#include <algorithm>
#include <bit>
#include <deque>

#include "checks/bounds/proof/prover.hpp"
#include "instrumented/provenance.hpp"

namespace clarion::checks::bounds {

namespace {

using instrumented::Launch;

/// A kernel gets a build of its own once it has run so many guards that could not fail.
constexpr double runs_worth_a_build = 1 << 24;
constexpr double runs_worth_the_first_build = 1 << 20;
/// So many take up most of a build's time.
constexpr std::ptrdiff_t guards_worth_the_first_build = 256;
constexpr std::size_t most_variants = 8;

/// Unrolling multiplies the guards that are left, until drivers take minutes to build them.
constexpr double most_unrolled_guards = 256;

/// Short launches whose arguments keep changing cost more to prove than to guard. A kernel's proofs may take
/// so many steps, and one more for every few work-items.
constexpr double spare_steps = 1 << 23;
constexpr double items_per_step = 64;

/// A buffer of the driver's own is aligned for every type.
std::uint64_t alignment_of(const instrumented::Region& region) {
    constexpr std::uint64_t widest_type = 128;
    const void* start = region.storage->handle;
    if (region.storage->type == intercept::ObjectType::memory) {
        const bool is_hosts =
            (static_cast<const intercept::Memory*>(region.storage)->flags & CL_MEM_USE_HOST_PTR) != 0;
        start = is_hosts ? intercept::ask<void*>(intercept::driver.clGetMemObjectInfo,
                                                 static_cast<cl_mem>(region.storage->handle), CL_MEM_HOST_PTR)
                         : nullptr;
    }
    return std::uint64_t{1} << std::countr_zero(intercept::to_word(start) | region.storage_offset |
                                                widest_type);
}

Premises premises_of(const Launch& launch, const std::vector<std::uint32_t>& promised_alignments) {
    Premises premises{.offset = launch.offset, .local = launch.local};
    std::copy_n(launch.global.begin(), launch.dimensions, premises.global.begin());
    premises.arguments.resize(launch.arguments.size());
    for (std::size_t position = 0; position < launch.arguments.size(); ++position) {
        const intercept::KernelArgument& argument = launch.arguments[position];
        const channel::Parameter& parameter = launch.facts->signature[position];
        if (parameter.role == channel::Parameter::Role::value && parameter.float_size == 0)
            premises.arguments[position].bytes = argument.bytes;
        if (!parameter.is_pointer()) continue;
        const instrumented::Region region(argument);
        premises.arguments[position] = {
            .readable = instrumented::is_write_only(argument) ? 0 : region.size,
            .writable = region.is_read_only ? 0 : region.size,
            .offset = region.pointer_offset,
            .alignment = region.storage != nullptr ? alignment_of(region) : promised_alignments[position]};
    }
    return premises;
}

struct Variant {
    std::vector<bool> lacks;  ///< By guard.
    bool unrolls = false;

    bool operator==(const Variant&) const = default;

    [[nodiscard]] std::string definitions() const {
        std::string text = unrolls ? "#define __CLARION_UNROLLS\n" : "";
        for (std::size_t guard = 0; guard < lacks.size(); ++guard) {
            if (lacks[guard]) text += fmt::format("#define __CLARION_GUARD_{}(test) 1\n", guard);
        }
        return text;
    }
};

bool gains_by_unrolling(const Proof& proof) {
    double left = 0;
    for (const Verdict& verdict : proof.guards) left += verdict.may_fail ? verdict.copies : 0;
    return proof.meets_marked_loop && left <= most_unrolled_guards;
}

/// The runs of guards that the variant could be spared; nothing if it lacks one that may fail. One that does
/// not unroll gains from none of its proofs.
std::optional<double> needless_runs(const Variant& variant, const Proof& proof) {
    const bool is_slow = !variant.unrolls && gains_by_unrolling(proof);
    double runs = 0;
    for (std::size_t guard = 0; guard < proof.guards.size(); ++guard) {
        const Verdict& verdict = proof.guards[guard];
        if (verdict.may_fail && variant.lacks[guard]) return std::nullopt;
        if (!verdict.may_fail && (is_slow || !variant.lacks[guard])) runs += verdict.runs;
    }
    return runs;
}

/// The variants of one program for one device.
class Variants {
public:
    explicit Variants(const rewrite::Unit& unit)
        : slice_(decode(unit.noted.at(noted_slice))), may_unroll_(unit.noted.contains(noted_unrolling)) {}

    const std::string& definitions_for(const Launch& launch) {
        const auto start = launch.facts->noted.find(noted_slice);
        // No variant lacks a guard of a kernel that is not in the slice.
        if (start == launch.facts->noted.end())
            return (built_.empty() ? add(guarded_) : built_.front()).second;

        History& history = histories_[launch.facts];
        Premises premises = premises_of(launch, start->second.front().details);
        history.steps = std::max(history.steps - premises.items() / items_per_step, 0.0);
        if (history.choice == nullptr || premises != history.premises) {
            if (history.steps > spare_steps || premises.items() == 0) return add(guarded_).second;
            history.proof = prove(slice_, start->second.front().constant, premises);
            history.proof.meets_marked_loop &= may_unroll_;
            history.steps += static_cast<double>(history.proof.steps);
            history.premises = std::move(premises);
            choose(history);
        }
        history.needless_so_far += history.needless;
        if (deserves_own_build(history)) {
            history.choice = &add(made_for(history.proof, /*alone=*/true));
            history.needless_so_far = history.needless = 0;
        } else if (history.choice == nullptr) {
            add(built_.empty() ? made_for(history.proof, /*alone=*/false) : guarded_);
            choose(history);
        }
        return history.choice->second;
    }

private:
    using Built = std::pair<Variant, std::string>;

    /// Of one kernel. Most launches repeat the last one's premises.
    struct History {
        Premises premises;
        Proof proof;
        const Built* choice = nullptr;  ///< Null if none will do yet.
        double needless = 0;            ///< In one such launch.
        double needless_so_far = 0;
        double steps = 0;
    };

    [[nodiscard]] bool deserves_own_build(const History& history) const {
        if (!built_.empty())
            return history.needless_so_far > runs_worth_a_build && built_.size() < most_variants;
        const auto is_proved = [](const Verdict& verdict) { return !verdict.may_fail && verdict.runs != 0; };
        return history.needless > runs_worth_the_first_build ||
               std::ranges::count_if(history.proof.guards, is_proved) > guards_worth_the_first_build;
    }

    void choose(History& history) const {
        history.choice = nullptr;
        history.needless = needless_runs(guarded_, history.proof).value_or(0);
        for (const Built& built : built_) {
            const std::optional<double> runs = needless_runs(built.first, history.proof);
            if (!runs || *runs > history.needless) continue;
            history.choice = &built;
            history.needless = *runs;
        }
    }

    /// Unless it is for that launch `alone`, it keeps the guards that the launch does not come to.
    static Variant made_for(const Proof& proof, bool alone) {
        Variant variant{.unrolls = alone && gains_by_unrolling(proof)};
        for (const Verdict& verdict : proof.guards)
            variant.lacks.push_back(!verdict.may_fail && (alone || verdict.runs != 0));
        return variant;
    }

    const Built& add(const Variant& variant) {
        const auto found = std::ranges::find(built_, variant, &Built::first);
        return found != built_.end() ? *found : built_.emplace_back(variant, variant.definitions());
    }

    const Slice slice_;
    const bool may_unroll_;
    const Variant guarded_{std::vector<bool>(slice_.guards)};
    std::deque<Built> built_;
    std::map<const rewrite::KernelFacts*, History> histories_;
};

struct ProgramsVariants {
    std::mutex mutex;
    std::map<const rewrite::Recipe*, Variants> by_device;
};

}  // namespace

std::string definitions_without_proved_guards(const Launch& launch) {
    if (launch.recipe->separately_compiled) return {};
    auto& variants = launch.program->state<ProgramsVariants>();
    const std::lock_guard lock(variants.mutex);
    return variants.by_device.try_emplace(launch.recipe, launch.recipe->units.front())
        .first->second.definitions_for(launch);
}

}  // namespace clarion::checks::bounds
