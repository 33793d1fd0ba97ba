#include "check/twin/program.hpp"

#include "check/query.hpp"
#include "check/twin/build_options.hpp"
#include "check/twin/cache.hpp"
#include "check/twin/rewrite.hpp"

namespace clarion::check {

namespace {

/// A recipe serves only the checks that it was made for.
std::string binaries_subject() {
    return std::string("binary") + (requested_checks().races ? "-races" : "") +
           (requested_checks().uninit ? "-uninit" : "");
}

}  // namespace

/// A sub-device runs what was built for its parent.
const std::pair<const cl_device_id, Recipe>& TwinProgram::entry_for(cl_device_id device) const {
    for (; device != nullptr; device = ask_device<cl_device_id>(device, CL_DEVICE_PARENT_DEVICE)) {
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
    kernel.largest_group = ask<std::size_t>(driver.clGetKernelWorkGroupInfo, kernel.handle.get(), built_for,
                                            CL_KERNEL_WORK_GROUP_SIZE);
    return kernel;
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

std::shared_ptr<TwinProgram> twin_of_source(std::shared_ptr<TwinContext> context,
                                            std::span<const cl_device_id> devices, const SourceBuild& build) {
    TwinContext& own = *context;
    return std::make_shared<TwinProgram>(std::move(context), devices, [&](std::size_t i) {
        return Recipe{{rewrite(own, devices[i], build)}, build.compile_only};
    });
}

std::shared_ptr<TwinProgram> twin_of_binaries(std::shared_ptr<TwinContext> context,
                                              std::span<const cl_device_id> devices,
                                              std::span<const std::string_view> binaries) {
    return std::make_shared<TwinProgram>(std::move(context), devices, [&](std::size_t i) {
        Recipe recipe;
        if (decode(cache::load(binaries_subject(), binaries[i]), recipe)) return recipe;
        throw Uncheckable(
            "its program was loaded from a binary whose source the checker has not seen; make the binary, or "
            "refill the program's cache, under 'clarion check' with the same checks");
    });
}

std::shared_ptr<TwinProgram> twin_of_link(std::shared_ptr<TwinContext> context,
                                          std::span<const cl_device_id> devices, std::string_view options,
                                          std::span<const std::shared_ptr<TwinProgram>> inputs) {
    return std::make_shared<TwinProgram>(std::move(context), devices, [&](std::size_t i) {
        Recipe linked{.separately_compiled = true, .link_options = sort_options(options).for_compiler};
        for (const std::shared_ptr<TwinProgram>& input : inputs) {
            const std::vector<Unit>& units = input->recipe(devices[i]).units;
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
        cache::save(binaries_subject(), binary, encode(found->second));
}

const Signature* signature_of(const TwinProgram& program, std::string_view kernel) {
    if (program.recipes().empty()) return nullptr;
    const KernelFacts* facts = find_kernel(program.recipes().begin()->second, std::string(kernel));
    return facts != nullptr ? &facts->signature : nullptr;
}

}  // namespace clarion::check
