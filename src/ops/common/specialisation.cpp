#include "ops/common/specialisation.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>

#include <map>
#include <mutex>

#include "base/system/environment.hpp"

namespace clarion::detail {

namespace {

struct Specialisation {
    bool is_built = false;
    std::uint64_t samples = 0;  // Done without it.
    std::future<Program> build;
};

struct Specialisations {
    std::mutex mutex;
    std::map<std::string, Specialisation> by_key;
};

bool is_built(const Context& context, const Recipe& recipe) {
    return context.is_built(recipe.text(), recipe.options());
}

/// False if this is not their first use.
bool build_at_first_use(const Context& context, const std::vector<Recipe>& general, const Recipe& special) {
    if (is_built(context, general.front())) return false;
    // The first goes last, so that a process that is stopped on the way leaves the next one a first use.
    static_cast<void>(special.build(context));
    for (std::size_t index = general.size(); index-- > 0;) {
        try {
            static_cast<void>(general[index].build(context));
        } catch (const BuildError&) {
            // It is reported if a job needs it.
        }
    }
    return true;
}

/// A build that fails, or cannot start, leaves the work with the general programs.
void go_on_building(Specialisation& state, const Context& context, const Recipe& special,
                    std::uint64_t samples) try {
    if (state.build.valid() && state.build.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        static_cast<void>(state.build.get());
        state.is_built = true;
    } else if (state.samples < samples_worth_a_build) {
        state.samples += samples;
        if (state.samples >= samples_worth_a_build)
            state.build = context.build_async(special.text(), special.options());
    }
} catch (const std::exception&) {
    return;
}

}  // namespace

std::optional<Program> specialised_program(const Context& context, const Recipe& special,
                                           const std::function<std::vector<Recipe>()>& general,
                                           std::uint64_t samples) {
    const std::string policy = base::environment("CLARION_SPECIALISE");
    if (policy == "always") return special.build(context);
    if (policy == "never") return std::nullopt;
    if (!policy.empty())
        throw Error(fmt::format("CLARION_SPECIALISE is '{}'; it may be always or never", policy));

    auto& all = context.workspace<Specialisations>();
    const std::scoped_lock lock(all.mutex);
    const auto [entry, is_new] = all.by_key.try_emplace(special.key());
    Specialisation& state = entry->second;
    if (is_new)
        state.is_built = is_built(context, special) || build_at_first_use(context, general(), special);
    if (!state.is_built) go_on_building(state, context, special, samples);
    return state.is_built ? std::optional(special.build(context)) : std::nullopt;
}

}  // namespace clarion::detail
