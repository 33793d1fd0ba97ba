#include "instrumented/program.hpp"

#include <algorithm>

namespace clarion::instrumented {

using rewrite::Recipe;

Program::Program(std::shared_ptr<Context> context, const PluginSet& plugins,
                 std::span<const cl_device_id> devices, const std::function<Recipe(std::size_t)>& recipe_for)
    : context_(std::move(context)), plugins_(plugins) {
    for (std::size_t index = 0; index < devices.size(); ++index) {
        try {
            recipes_[devices[index]] = recipe_for(index);
        } catch (const Uncheckable& reason) {
            failure_ = reason.what();
        }
    }
}

/// A sub-device runs what was built for its parent.
const std::pair<const cl_device_id, Recipe>& Program::entry_for(cl_device_id device) const {
    for (; device != nullptr; device = ask_device<cl_device_id>(device, CL_DEVICE_PARENT_DEVICE)) {
        if (const auto found = recipes_.find(device); found != recipes_.end()) return *found;
    }
    throw Uncheckable(failure_);
}

Kernel& Program::kernel(cl_device_id device, const std::string& name, const std::string& usage,
                        const Variant& variant) {
    const auto& [built_for, recipe] = entry_for(device);
    const std::lock_guard lock(mutex_);
    Built& built = built_[built_for][variant];
    if (!built.program && built.failure.empty()) {
        try {
            built.program = compile(*context_, built_for, recipe, plugins_, variant);
        } catch (const Uncheckable& reason) {
            built.failure = reason.what();
        }
    }
    if (!built.program) throw Uncheckable(built.failure);

    const auto known = built.kernels.find(std::tie(name, usage));
    Kernel& kernel = known != built.kernels.end() ? known->second : built.kernels[{name, usage}];
    if (kernel.handle) return kernel;
    cl_int status = CL_SUCCESS;
    kernel.handle.reset(driver.clCreateKernel(built.program.get(), name.c_str(), &status));
    require(status, "clCreateKernel");
    kernel.largest_group = ask<std::size_t>(driver.clGetKernelWorkGroupInfo, kernel.handle.get(), built_for,
                                            CL_KERNEL_WORK_GROUP_SIZE);
    return kernel;
}

bool Program::has_variables() const {
    return std::ranges::any_of(recipes_, [](const auto& entry) {
        return std::ranges::any_of(entry.second.units, &rewrite::Unit::has_variables);
    });
}

std::size_t Program::count_tallies(const Recipe& recipe) const {
    std::size_t sites = 0;
    for (const rewrite::Unit& unit : recipe.units) sites += unit.sites.size();
    return sites * plugins_.faults.size();
}

}  // namespace clarion::instrumented
