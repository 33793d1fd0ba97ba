#pragma once

#include <atomic>
#include <tuple>

#include "instrumented/arguments.hpp"
#include "instrumented/build/build.hpp"

namespace clarion::instrumented {

/// An instrumented kernel. Hold the mutex from setting its arguments until it is queued.
struct Kernel {
    Owned<cl_kernel> handle;
    HeldArguments arguments;
    std::size_t largest_group = 0;
    std::atomic<std::uint64_t> launches = 0;
    std::atomic<bool> was_slow = false;  ///< When the checker last waited for it.
    std::mutex mutex;
};

/// The instrumented program that stands beside one of the program's own, which is left as it is. It is
/// rewritten when that is built, while its headers are there, and compiled when it is first launched.
class Program : public intercept::ToolState, public std::enable_shared_from_this<Program> {
public:
    /// Asks `recipe_for` about each device by its index, and keeps the reason where that throws Uncheckable.
    Program(std::shared_ptr<Context> context, const PluginSet& plugins, std::span<const cl_device_id> devices,
            const std::function<rewrite::Recipe(std::size_t)>& recipe_for);

    [[nodiscard]] Context& context() const { return *context_; }
    [[nodiscard]] const PluginSet& plugins() const { return plugins_; }
    [[nodiscard]] const std::map<cl_device_id, rewrite::Recipe>& recipes() const { return recipes_; }
    [[nodiscard]] std::size_t count_tallies(const rewrite::Recipe& recipe) const;

    /// These throw Uncheckable.
    [[nodiscard]] const rewrite::Recipe& recipe(cl_device_id device) const {
        return entry_for(device).second;
    }
    /// Launches share a kernel object only if they have the same `usage`.
    Kernel& kernel(cl_device_id device, const std::string& name, const std::string& usage,
                   const Variant& variant);

    /// With the plug-ins that need no flag; null unless more were asked for.
    std::shared_ptr<Program> fallback;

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
        std::map<std::tuple<std::string, std::string>, Kernel, std::less<>> kernels;
    };

    [[nodiscard]] const std::pair<const cl_device_id, rewrite::Recipe>& entry_for(cl_device_id device) const;

    std::shared_ptr<Context> context_;
    const PluginSet& plugins_;
    std::map<cl_device_id, rewrite::Recipe> recipes_;
    std::string failure_ = "its program was not built for that device";
    std::atomic<bool> has_run_ = false;
    std::atomic<bool> has_run_elsewhere_ = false;
    std::mutex mutex_;
    std::map<cl_device_id, std::map<Variant, Built>> built_;
};

}  // namespace clarion::instrumented
