#include "instrumented/program.hpp"

#include <algorithm>

#include "instrumented/build_options.hpp"
#include "instrumented/cache.hpp"
#include "instrumented/rewrite.hpp"
#include "intercept/query.hpp"

namespace clarion::check {

namespace {

/// A recipe serves only the checks that it was made for.
std::string binaries_kind(ShadowChecks checks) {
    return std::string("binary") + (checks.races ? "-races" : "") + (checks.uninit ? "-uninit" : "");
}

/// The twin for the requested checks, with its fallback. `recipe_for` takes a device's index and the checks.
template <class RecipeFor>
std::shared_ptr<TwinProgram> make_twin(const std::shared_ptr<TwinContext>& context,
                                       std::span<const cl_device_id> devices, RecipeFor recipe_for) {
    const auto with = [&](ShadowChecks checks) {
        return std::make_shared<TwinProgram>(context, devices,
                                             [&](std::size_t i) { return recipe_for(i, checks); });
    };
    auto twin = with(requested_checks());
    if (requested_checks().any()) twin->fallback = with({});
    return twin;
}

}  // namespace

/// A sub-device runs what was built for its parent.
const std::pair<const cl_device_id, Recipe>& TwinProgram::entry_for(cl_device_id device) const {
    for (; device != nullptr; device = intercept::ask_device<cl_device_id>(device, CL_DEVICE_PARENT_DEVICE)) {
        if (const auto found = recipes_.find(device); found != recipes_.end()) return *found;
    }
    throw Uncheckable(failure_);
}

TwinKernel& TwinProgram::kernel(cl_device_id device, const std::string& name, const std::string& usage,
                                Variant variant) {
    const auto& [built_for, recipe] = entry_for(device);
    const std::lock_guard lock(mutex_);
    Built& built = built_[{built_for, variant}];
    if (!built.program && built.failure.empty()) {
        try {
            built.program = build_twin(*context_, built_for, recipe, variant);
        } catch (const Uncheckable& reason) {
            built.failure = reason.what();
        }
    }
    if (!built.program) throw Uncheckable(built.failure);

    TwinKernel& kernel = built.kernels[{name, usage}];
    if (kernel.handle) return kernel;
    cl_int status = CL_SUCCESS;
    kernel.handle.reset(driver.clCreateKernel(built.program.get(), name.c_str(), &status));
    require(status, "clCreateKernel");
    kernel.largest_group = intercept::ask<std::size_t>(driver.clGetKernelWorkGroupInfo, kernel.handle.get(),
                                                       built_for, CL_KERNEL_WORK_GROUP_SIZE);
    return kernel;
}

bool TwinProgram::has_variables() const {
    return std::ranges::any_of(recipes_, [](const auto& entry) {
        return std::ranges::any_of(entry.second.units, &Unit::has_variables);
    });
}

std::size_t count_sites(const Recipe& recipe) {
    std::size_t sites = 0;
    for (const Unit& unit : recipe.units) sites += unit.sites.size();
    return sites;
}

const KernelFacts* find_kernel(const Recipe& recipe, const std::string& name) {
    for (const Unit& unit : recipe.units) {
        if (const auto found = unit.kernels.find(name); found != unit.kernels.end()) return &found->second;
    }
    return nullptr;
}

std::shared_ptr<TwinProgram> twin_of_source(const std::shared_ptr<TwinContext>& context,
                                            std::span<const cl_device_id> devices, const SourceBuild& build) {
    return make_twin(context, devices, [&](std::size_t i, ShadowChecks checks) {
        return Recipe{.units = {rewrite(*context, devices[i], build, checks)},
                      .separately_compiled = build.compile_only,
                      .checks = checks};
    });
}

std::shared_ptr<TwinProgram> twin_of_binaries(const std::shared_ptr<TwinContext>& context,
                                              std::span<const cl_device_id> devices,
                                              std::span<const std::string_view> binaries) {
    return make_twin(context, devices, [&](std::size_t i, ShadowChecks checks) {
        Recipe recipe;
        if (decode(cache::load(binaries_kind(checks), binaries[i]), recipe)) return recipe;
        throw Uncheckable(
            "its program was loaded from a binary whose source the checker has not seen; make the binary, or "
            "refill the program's cache, under 'clarion check' with the same checks");
    });
}

std::shared_ptr<TwinProgram> twin_of_link(const std::shared_ptr<TwinContext>& context,
                                          std::span<const cl_device_id> devices, std::string_view options,
                                          std::span<const std::shared_ptr<TwinProgram>> inputs) {
    return make_twin(context, devices, [&](std::size_t i, ShadowChecks checks) {
        Recipe linked{.separately_compiled = true,
                      .link_options = sort_options(options).for_compiler,
                      .checks = checks};
        for (const std::shared_ptr<TwinProgram>& input : inputs) {
            const TwinProgram& alike = checks.any() || !input->fallback ? *input : *input->fallback;
            const std::vector<Unit>& units = alike.recipe(devices[i]).units;
            linked.units.insert(linked.units.end(), units.begin(), units.end());
        }
        return linked;
    });
}

std::shared_ptr<TwinProgram> no_twin(std::string reason) {
    return std::make_shared<TwinProgram>(std::move(reason));
}

void remember_binary(const TwinProgram& program, cl_device_id device, std::string_view binary) {
    const auto found = program.recipes().find(device);
    if (found != program.recipes().end() && !binary.empty())
        cache::save(binaries_kind(found->second.checks), binary, encode(found->second));
    if (program.fallback) remember_binary(*program.fallback, device, binary);
}

}  // namespace clarion::check
