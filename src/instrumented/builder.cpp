#include "instrumented/builder.hpp"

#include "instrumented/binaries.hpp"
#include "intercept/mirror/mirror.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/source_fallback/source_fallback.hpp"

namespace clarion::instrumented {

namespace {

using intercept::Build;
using intercept::Call;
using intercept::Code;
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

}  // namespace

std::shared_ptr<Program> program_for(const Code& code, cl_device_id device) {
    const auto& programs = code.state<Builds>().programs;
    for (const auto& [built_for, program] : programs) {
        if (built_for == device) return program;
    }
    return programs.empty() ? nullptr : programs.front().second;
}

std::shared_ptr<Program> Builder::instrument(const Build& build, const Code& code) const {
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

void Builder::program_built(Call& /*call*/, const Build& build, Code& code) {
    auto& builds = code.state<Builds>();
    const bool compiles = build.step == Build::Step::build || build.step == Build::Step::compile;
    if (compiles) builds = build.inputs.front()->state<Builds>();
    if (!code.build_failed && (code.has_source || !compiles))
        builds.set(build.devices, instrument(build, code));
    if (!builds.programs.empty()) add_signatures(code, *builds.programs.front().second);
}

void Builder::before_call(Call& call) {
    intercept::excuse_refusal(call);
    if (call.function.api == intercept::Api::clCreateProgramWithBinary) seek_source(call, requested_);
}

/// So that this or a later run can check what is reloaded.
void Builder::after_call(Call& call) {
    for (const auto& [device, binary] : intercept::binaries_fetched_by(call)) {
        const auto code = code_of(*call.object<intercept::Program>(Param::program));
        for (auto program = program_for(*code, device); program; program = program->fallback) {
            if (const auto found = program->recipes().find(device); found != program->recipes().end())
                remember_recipe(binary, program->plugins(), found->second);
        }
    }
}

}  // namespace clarion::instrumented
