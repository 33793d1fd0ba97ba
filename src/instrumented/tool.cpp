#include "instrumented/tool.hpp"

#include <fnmatch.h>

#include "channel/environment.hpp"
#include "instrumented/batch.hpp"
#include "instrumented/builder.hpp"
#include "intercept/waiting.hpp"

namespace clarion::instrumented {

namespace {

using intercept::Call;
using intercept::Command;

/// Each build has its own program-scope variables, so all launches then have to use the instrumented one.
bool needs_one_build(const Program* program) {
    return program != nullptr && (program->has_variables() || needs_one_build(program->fallback.get()));
}

void close_series(const intercept::Queue* queue) {
    if (Series* series = queue != nullptr ? Series::of(*queue) : nullptr) series->close();
}

class Instrumenter final : public Builder {
public:
    Instrumenter(PluginSet requested, PluginSet fallback, KernelFilter is_wanted)
        : Builder(std::move(requested), std::move(fallback)), is_wanted_(std::move(is_wanted)) {}

private:
    [[nodiscard]] bool is_left_out(std::string_view kernel) const {
        return is_wanted_ && !kernel.empty() && !is_wanted_(kernel);
    }

    void skip_launch(Call& call) const {
        close_series(call.command->queue);
        if (!call.forward()) return;
        for (const Plugin& plugin : requested().plugins) {
            if (plugin.left_out != nullptr) plugin.left_out(*call.command->launch);
        }
        channel::journal::count_skipped_launch();
    }

    void before_call(Call& call) override {
        using enum intercept::Api;
        Builder::before_call(call);
        const intercept::Api api = call.function.api;
        if (api == clFinish || api == clFlush || api == clReleaseCommandQueue ||
            api == clSetCommandQueueProperty)
            close_series(static_cast<const intercept::Queue*>(call.objects[0].get()));
    }

    void before_command(Call& call, const Command& command) override {
        flush_other_queues(command);
        if (!command.launch) return close_series(command.queue);
        const intercept::Kernel& kernel = *command.launch->kernel;
        const auto program = program_for(*kernel.code, command.queue->device);
        if (is_left_out(kernel.name) && !needs_one_build(program.get())) return skip_launch(call);
        call.stack();  // Here, where there are few frames to unwind.
        const auto reason =
            program ? launch_instead(*program, call) : "its program was made by an extension function";
        if (!reason) {
            call.end_with(CL_SUCCESS);
            // A program that waits only through callbacks must not pile up reports.
            if (++launches_ % 256 == 0 && !intercept::is_in_callback()) host_waited();
            return;
        }
        close_series(command.queue);
        if (call.forward()) channel::journal::count_unchecked_launch(kernel.name, *reason);
    }

    void command_queued(Call& /*call*/, const Command& command) override {
        using intercept::CommandType;
        if (command.type == CommandType::native_kernel)
            unseen_launch("", "it is a native kernel, which runs the host's code");
        // A program that waits only through callbacks may crash on what it fetches.
        const bool fetches = command.type == CommandType::read || command.type == CommandType::map;
        if (fetches && !command.is_blocking && !intercept::is_in_callback()) host_waited();
    }

    void unseen_launch(std::string_view kernel, std::string_view how) override {
        if (is_left_out(kernel)) return channel::journal::count_skipped_launch();
        channel::journal::count_unchecked_launch(kernel, how);
    }

    [[nodiscard]] bool needs_recorded_commands() const override { return true; }

    void host_waited() override { collect_finished_launches(); }

    /// After the last release of a queue, the program has no way left to wait for it.
    void object_released(intercept::Object& object) override {
        if (object.type != intercept::ObjectType::queue) return;
        if (intercept::may_wait_for_device()) {
            await_launches(static_cast<cl_command_queue>(object.handle));
        } else if (!intercept::is_in_callback()) {
            host_waited();
        }
    }

    const KernelFilter is_wanted_;
    std::atomic<unsigned> launches_ = 0;
};

}  // namespace

KernelFilter kernel_filter() {
    const std::vector<std::string> patterns = base::split(base::environment(channel::variable::kernels), " ");
    if (patterns.empty()) return {};
    return [patterns](std::string_view kernel) {
        const std::string name(kernel);
        return std::ranges::any_of(patterns, [&](const std::string& pattern) {
            return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
        });
    };
}

std::unique_ptr<intercept::Tool> make_tool(PluginSet requested, PluginSet fallback, KernelFilter is_wanted) {
    return std::make_unique<Instrumenter>(std::move(requested), std::move(fallback), std::move(is_wanted));
}

}  // namespace clarion::instrumented
