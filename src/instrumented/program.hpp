#pragma once

#include <atomic>

#include "instrumented/twin.hpp"
#include "instrumented/twin_build.hpp"

namespace clarion::check {

/// A kernel of a twin. Hold the mutex from setting its arguments until it is queued.
struct TwinKernel {
    Owned<cl_kernel> handle;
    std::size_t largest_group = 0;
    std::atomic<std::uint64_t> launches = 0;
    std::mutex mutex;
};

/// Rewritten when the program is built, while its headers are there; compiled when it is first launched.
class TwinProgram : public std::enable_shared_from_this<TwinProgram> {
public:
    /// Asks `recipe_for` about each device, and keeps the reason where it throws Uncheckable.
    template <class RecipeFor>
    TwinProgram(std::shared_ptr<TwinContext> context, std::span<const cl_device_id> devices,
                RecipeFor recipe_for)
        : context_(std::move(context)) {
        for (std::size_t i = 0; i < devices.size(); ++i) {
            try {
                recipes_[devices[i]] = recipe_for(i);
            } catch (const Uncheckable& reason) {
                failure_ = reason.what();
            }
        }
    }

    explicit TwinProgram(std::string failure) : failure_(std::move(failure)) {}

    [[nodiscard]] TwinContext& context() const { return *context_; }
    [[nodiscard]] const std::map<cl_device_id, Recipe>& recipes() const { return recipes_; }

    /// These throw Uncheckable.
    [[nodiscard]] const Recipe& recipe(cl_device_id device) const { return entry_for(device).second; }
    /// Launches share a kernel object only if they have the same `usage`.
    TwinKernel& kernel(cl_device_id device, const std::string& name, const std::string& usage,
                       Variant variant);

    /// With the bounds checks alone; null unless more were asked for.
    std::shared_ptr<TwinProgram> fallback;

    // Each build of a program has its own program-scope variables. So where there are any, all launches have
    // to use the build that took the first.
    [[nodiscard]] bool has_variables() const;
    [[nodiscard]] bool holds_values() const { return has_run_ && has_variables(); }
    void note_launch() { has_run_ = true; }
    void note_launch_elsewhere() { has_run_elsewhere_ = true; }
    [[nodiscard]] bool is_superseded() const { return has_run_elsewhere_ && !has_run_ && has_variables(); }

private:
    struct Built {
        Owned<cl_program> program;
        std::string failure;
        std::map<std::pair<std::string, std::string>, TwinKernel> kernels;
    };

    [[nodiscard]] const std::pair<const cl_device_id, Recipe>& entry_for(cl_device_id device) const;

    std::shared_ptr<TwinContext> context_;
    std::map<cl_device_id, Recipe> recipes_;
    std::string failure_ = "its program was not built for that device";
    std::atomic<bool> has_run_ = false;
    std::atomic<bool> has_run_elsewhere_ = false;
    std::mutex mutex_;
    std::map<std::pair<cl_device_id, Variant>, Built> built_;
};

std::size_t count_sites(const Recipe& recipe);

/// Null if no unit defines that kernel.
const KernelFacts* find_kernel(const Recipe& recipe, const std::string& name);

}  // namespace clarion::check
