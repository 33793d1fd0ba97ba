#include "tools/capture/sources.hpp"

#include <clarion/error.hpp>

#include "base/store.hpp"
#include "captured/gather.hpp"
#include "channel/environment.hpp"
#include "instrumented/build/build.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/source_fallback/source_fallback.hpp"

namespace clarion::tools::capture {

using namespace intercept;

namespace {

/// The state of a Code. The latest comes first, and serves sub-devices.
struct Builds {
    std::vector<std::pair<cl_device_id, std::shared_ptr<const Sources>>> by_device;
};

/// The state of a Code whose driver was given more options than these.
struct GivenOptions {
    std::string text;
};

base::Store store() {
    return base::Store(base::environment(channel::variable::cache_folder));
}

std::string json_of(const Sources& sources) {
    return to_json(captured::Manifest{.programs = {sources.program}});
}

void remember(std::string_view binary, const Sources& sources) {
    for (const auto& [hash, text] : sources.texts) store().save("captured-text", hash, text);
    store().save("captured-binary", binary, json_of(sources));
}

std::optional<Sources> recall(std::string_view binary) try {
    const std::optional<std::string> json = store().find("captured-binary", binary);
    if (!json) return std::nullopt;
    Sources sources{captured::parse_manifest(*json).programs.at(0)};
    for (const captured::Unit& unit : sources.program.units) {
        for (const captured::SourceFile& file : unit.files) {
            std::optional<std::string> text = store().find("captured-text", file.text);
            if (!text) return std::nullopt;
            sources.texts[file.text] = std::move(*text);
        }
    }
    return sources;
} catch (const Error&) {
    return std::nullopt;  // Another release wrote it.
}

bool is_nvidias(cl_device_id device) {
    return ask_device<cl_uint>(device, CL_DEVICE_VENDOR_ID) == 0x10de;
}

/// A driver's count only tells where to look: PoCL 3 gives 0 for any, and Intel counts constants too. NVIDIA
/// takes them in any version of the language.
bool has_variables(const Build& build, cl_device_id device, const Code& code) try {
    if (!is_nvidias(device) && build.options.find("-cl-std=CL2") == std::string::npos &&
        build.options.find("-cl-std=CL3") == std::string::npos &&
        ask<std::size_t>(driver.clGetProgramBuildInfo, build.program, device,
                         CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE) == 0)
        return false;
    instrumented::Context context(build.context);
    return instrumented::rewrite_source(context, device, code.source, build, {}).has_variables;
} catch (const instrumented::Uncheckable& reason) {
    // If it has some and Clang stopped at something else, a replay says that the results differ.
    return std::string_view(reason.what()).find("program scope variable must reside") !=
           std::string_view::npos;
}

Sources compiled(const Build& build, cl_device_id device, const Code& code) {
    captured::GatheredUnit gathered = captured::gather_unit(code.source, build.options, build.headers);
    if (has_variables(build, device, code))
        throw Error("its program has program-scope variables, which the host cannot read");
    Sources sources;
    for (std::size_t index = 0; index < gathered.texts.size(); ++index)
        sources.texts[gathered.unit.files[index].text] = std::move(gathered.texts[index]);
    sources.program.units.push_back(std::move(gathered.unit));
    return sources;
}

Sources linked(const Build& build, cl_device_id device) {
    Sources all{{.is_linked = true, .link_options = captured::gather_link_options(build.options)}};
    for (const auto& input : build.inputs) {
        const auto part = sources_of(*input, device);
        if (!part->obstacle.empty()) return *part;
        std::ranges::copy(part->program.units, std::back_inserter(all.program.units));
        all.texts.insert(part->texts.begin(), part->texts.end());
    }
    return all;
}

/// For the build's device of that index.
Sources sources_for(const Build& build, std::size_t index, const Code& code) try {
    switch (build.step) {
        case Build::Step::from_il: throw Error("its program came as SPIR-V, with no source");
        case Build::Step::built_in: throw Error("it is built into the device");
        case Build::Step::link: return linked(build, build.devices[index]);
        case Build::Step::from_binaries:
            if (std::optional<Sources> known = recall(build.binaries[index])) return std::move(*known);
            throw Error(
                "its program was loaded from a binary whose source Clarion has not seen; make the binary, or "
                "refill the program's cache, under this command");
        default: return compiled(build, build.devices[index], code);
    }
} catch (const Error& error) {
    return {.obstacle = error.what()};
}

/// Without it, drivers keep the parameters' names and types to themselves.
void ask_for_argument_info(Call& call) {
    if (!call.objects[0]) return;
    const std::vector<cl_device_id> devices = devices_of(call.objects[0]->context);
    if (!std::ranges::all_of(devices, has_argument_info)) return;
    // The failure below would come only with the link, when it is too late to try again.
    if (call.function.api == Api::clCompileProgram && std::ranges::any_of(devices, is_nvidias)) return;
    const char* given = call.get<const char*>(Param::options);
    std::string& options = call.state<GivenOptions>().text;
    options = std::string("-cl-kernel-arg-info ") + (given != nullptr ? given : "");
    call.substitute(Param::options, options.c_str());
}

/// NVIDIA's assembler rejects the argument information of a kernel with no parameter.
void retry_without_argument_info(Call& call, const Build& build, Code& code) {
    if (!code.build_failed || call.find_state<GivenOptions>() == nullptr) return;
    const auto is_rejected = [&](cl_device_id device) {
        return ask_text(driver.clGetProgramBuildInfo, build.program, device, CL_PROGRAM_BUILD_LOG)
                   .find("ptx input") != std::string::npos;
    };
    if (std::ranges::none_of(build.devices, is_rejected) ||
        !call.again_with({{Param::pfn_notify, 0}, {Param::user_data, 0}}).forward())
        return;
    code.build_failed = false;
    call.end_with(CL_SUCCESS);
}

void answer_with_given_options(Call& call) {
    const auto* program = call.object<intercept::Program>(Param::program);
    if (program == nullptr || call.get(Param::param_name) != CL_PROGRAM_BUILD_OPTIONS) return;
    const auto code = code_of(*program);
    const auto* given = code->find_state<GivenOptions>();
    // The driver still judges the device.
    if (given == nullptr ||
        !call.again_with({{Param::param_value, 0}, {Param::param_value_size_ret, 0}}).forward())
        return;
    call.end_with(answer(given->text.c_str(), given->text.size() + 1, call.get(Param::param_value_size),
                         call.get<void*>(Param::param_value),
                         call.get<std::size_t*>(Param::param_value_size_ret)));
}

class SourceKeeper final : public Tool {
    void before_call(Call& call) override {
        const Api api = call.function.api;
        if (api == Api::clBuildProgram || api == Api::clCompileProgram) ask_for_argument_info(call);
        if (api == Api::clGetProgramBuildInfo) answer_with_given_options(call);
        if (api == Api::clCreateProgramWithBinary)
            refuse_unknown_binary(call, [](std::string_view binary) { return recall(binary).has_value(); });
    }

    void program_built(Call& call, const Build& build, Code& code) override {
        retry_without_argument_info(call, build, code);
        auto& builds = code.state<Builds>().by_device;
        if (build.step == Build::Step::build || build.step == Build::Step::compile) {
            code.state<GivenOptions>().text = build.options;
            builds = build.inputs.front()->state<Builds>().by_device;
            if (!code.has_source) return;
        }
        for (std::size_t index = 0; index < build.devices.size() && !code.build_failed; ++index) {
            std::erase_if(builds, [&](const auto& entry) { return entry.first == build.devices[index]; });
            auto sources = std::make_shared<Sources>(sources_for(build, index, code));
            sources->identity = std::hash<std::string>{}(json_of(*sources) + sources->obstacle);
            builds.emplace(builds.begin(), build.devices[index], std::move(sources));
        }
    }

    void after_call(Call& call) override {
        for (const auto& [device, binary] : binaries_fetched_by(call)) {
            const auto sources =
                sources_of(*code_of(*call.object<intercept::Program>(Param::program)), device);
            if (sources->obstacle.empty()) remember(binary, *sources);
        }
    }
};

}  // namespace

std::shared_ptr<const Sources> sources_of(const Code& code, cl_device_id device) {
    const auto& builds = code.state<Builds>().by_device;
    if (builds.empty())
        return std::make_shared<Sources>(
            Sources{.obstacle = "its program was made by an extension function"});
    const auto own = std::ranges::find_if(builds, [&](const auto& entry) { return entry.first == device; });
    return (own != builds.end() ? own : builds.begin())->second;
}

std::unique_ptr<Tool> make_source_keeper() {
    return std::make_unique<SourceKeeper>();
}

}  // namespace clarion::tools::capture
