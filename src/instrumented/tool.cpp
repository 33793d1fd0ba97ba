#include "instrumented/tool.hpp"

#include <fmt/format.h>

#include "instrumented/batch.hpp"
#include "instrumented/binaries.hpp"
#include "instrumented/build/build.hpp"
#include "intercept/mirror/mirror.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/source_fallback/source_fallback.hpp"
#include "intercept/waiting.hpp"

namespace clarion::instrumented {

namespace {

using intercept::Build;
using intercept::Call;
using intercept::Code;
using intercept::Command;
using intercept::Param;
using rewrite::Recipe;

/// The instrumented programs of one Code, by device. The latest comes first.
struct Builds {
    std::vector<std::pair<cl_device_id, std::shared_ptr<Program>>> programs;

    void set(const std::vector<cl_device_id>& devices, const std::shared_ptr<Program>& program) {
        for (cl_device_id device : devices) {
            std::erase_if(programs, [&](const auto& entry) { return entry.first == device; });
            programs.emplace(programs.begin(), device, program);
        }
    }
};

/// Null before the first build.
std::shared_ptr<Program> program_for(const Code& code, cl_device_id device) {
    const auto& programs = code.state<Builds>().programs;
    for (const auto& [built_for, program] : programs) {
        if (built_for == device) return program;
    }
    return programs.empty() ? nullptr : programs.front().second;
}

/// Each build has its own program-scope variables, so all launches then have to use the instrumented one.
bool needs_one_build(const Program* program) {
    return program != nullptr && (program->has_variables() || needs_one_build(program->fallback.get()));
}

/// For the build's device of that index. Throws Uncheckable.
Recipe recipe_for(const Build& build, std::size_t index, const Code& code, Context& context,
                  const PluginSet& plugins) {
    using Step = Build::Step;
    if (build.step == Step::from_il) throw Uncheckable("its program came as SPIR-V, with no source");
    if (build.step == Step::built_in) throw Uncheckable("it is built into the device");
    if (build.step == Step::from_binaries) return recipe_behind(build.binaries[index], plugins);
    Recipe recipe{.separately_compiled = build.step != Step::build};
    if (build.step != Step::link) {
        recipe.units = {
            rewrite_source(context, build.devices[index], code.source, build, plugins.instrumentation)};
        return recipe;
    }
    recipe.link_options = sort_options(build.options).for_compiler;
    for (const auto& input : build.inputs) {
        const auto program = program_for(*input, build.devices[0]);
        if (!program) throw Uncheckable("part of its program was made by an extension function");
        const Program& alike = &program->plugins() == &plugins ? *program : *program->fallback;
        const std::vector<rewrite::Unit>& units = alike.recipe(build.devices[index]).units;
        recipe.units.insert(recipe.units.end(), units.begin(), units.end());
    }
    return recipe;
}

void add_signatures(Code& code, const Program& program) {
    if (program.recipes().empty()) {
        if (program.fallback) add_signatures(code, *program.fallback);
        return;
    }
    for (const auto& unit : program.recipes().begin()->second.units) {
        for (const auto& [name, facts] : unit.kernels) code.signatures.emplace(name, facts.signature);
    }
}

/// For a clGetProgramInfo that gave the binaries, so that this or a later run can check what is reloaded.
void remember_binaries(const Call& call) {
    const auto* binaries = call.get<const char* const*>(Param::param_value);
    if (binaries == nullptr) return;
    auto* handle = call.get<cl_program>(Param::program);
    const auto code = code_of(*call.object<intercept::Program>(Param::program));
    const std::vector<cl_device_id> devices = intercept::devices_of(handle);
    const auto sizes =
        intercept::ask_list<std::size_t>(driver.clGetProgramInfo, handle, CL_PROGRAM_BINARY_SIZES);
    const std::size_t count =
        std::min({devices.size(), sizes.size(), call.get(Param::param_value_size) / sizeof(char*)});
    for (std::size_t index = 0; index < count; ++index) {
        if (binaries[index] == nullptr || sizes[index] == 0) continue;
        for (auto program = program_for(*code, devices[index]); program; program = program->fallback) {
            if (const auto found = program->recipes().find(devices[index]); found != program->recipes().end())
                remember_recipe({binaries[index], sizes[index]}, program->plugins(), found->second);
        }
    }
}

/// The program need not flush the queues of a wait list until it waits, but this tool may wait earlier.
void flush_other_queues(const Command& command) {
    for (const auto& event : command.wait_list) {
        // The last release of a queue flushes it.
        if (event->queue && event->queue.get() != command.queue && event->queue->references > 0)
            driver.clFlush(static_cast<cl_command_queue>(event->queue->handle));
    }
}

class Instrumenter final : public intercept::Tool {
public:
    Instrumenter(PluginSet requested, PluginSet fallback, KernelFilter is_wanted)
        : requested_(std::move(requested)),
          fallback_(std::move(fallback)),
          is_wanted_(std::move(is_wanted)) {}

private:
    [[nodiscard]] bool is_left_out(std::string_view kernel) const {
        return is_wanted_ && !kernel.empty() && !is_wanted_(kernel);
    }

    void skip_launch(Call& call) const {
        if (!call.forward()) return;
        for (const Plugin& plugin : requested_.plugins) {
            if (plugin.left_out != nullptr) plugin.left_out(*call.command->launch);
        }
        channel::journal::count_skipped_launch();
    }

    [[nodiscard]] std::shared_ptr<Program> instrument(const Build& build, const Code& code) const {
        const auto context = known_object(intercept::ObjectType::context, build.context)
                                 ->state<std::shared_ptr<Context>>(std::make_shared<Context>(build.context));
        const auto with = [&](const PluginSet& plugins) {
            return std::make_shared<Program>(context, plugins, build.devices, [&](std::size_t index) {
                return recipe_for(build, index, code, *context, plugins);
            });
        };
        std::shared_ptr<Program> program = with(requested_);
        if (requested_.instrumentation != fallback_.instrumentation) program->fallback = with(fallback_);
        return program;
    }

    void program_built(Call& /*call*/, const Build& build, Code& code) override {
        auto& builds = code.state<Builds>();
        const bool compiles = build.step == Build::Step::build || build.step == Build::Step::compile;
        if (compiles) builds = build.inputs.front()->state<Builds>();
        if (!code.build_failed && (code.has_source || !compiles))
            builds.set(build.devices, instrument(build, code));
        if (!builds.programs.empty()) add_signatures(code, *builds.programs.front().second);
    }

    void before_call(Call& call) override {
        intercept::excuse_refusal(call);
        if (call.function.api == intercept::Api::clCreateProgramWithBinary) seek_source(call, requested_);
    }

    void after_call(Call& call) override {
        if (call.function.api == intercept::Api::clGetProgramInfo && call.status == CL_SUCCESS &&
            call.objects[0] && call.get(Param::param_name) == CL_PROGRAM_BINARIES)
            remember_binaries(call);
    }

    void before_command(Call& call, const Command& command) override {
        flush_other_queues(command);
        if (!command.launch) return;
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
        } else if (call.forward()) {
            channel::journal::count_unchecked_launch(kernel.name, *reason);
        }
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

    const PluginSet requested_;
    const PluginSet fallback_;
    const KernelFilter is_wanted_;
    std::atomic<unsigned> launches_ = 0;
};

}  // namespace

std::unique_ptr<intercept::Tool> make_tool(PluginSet requested, PluginSet fallback, KernelFilter is_wanted) {
    return std::make_unique<Instrumenter>(std::move(requested), std::move(fallback), std::move(is_wanted));
}

}  // namespace clarion::instrumented
