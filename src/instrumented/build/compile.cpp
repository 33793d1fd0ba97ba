#include "instrumented/build/build.hpp"

#include <CL/cl_ext.h>
#include <fmt/core.h>

#include <clarion/error.hpp>

#include "base/checksum.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "channel/environment.hpp"
#include "channel/pending.hpp"

namespace clarion::instrumented {

namespace {

bool is_pocl_cpu(cl_device_id device) {
    const std::string version = ask_text(driver.clGetDeviceInfo, device, cl_device_info{CL_DEVICE_VERSION});
    return intercept::is_cpu(device) && base::lowercase(version).find("pocl") != std::string::npos;
}

void require_built(cl_int status, cl_program program, cl_device_id device) {
    if (status == CL_SUCCESS) return;
    std::string cause = fmt::format("status {}", status);
    if (program != nullptr) {
        const std::vector<std::string> log =
            base::split(ask_text(driver.clGetProgramBuildInfo, program, device,
                                 cl_program_build_info{CL_PROGRAM_BUILD_LOG}),
                        "\n");
        const auto error = std::ranges::find_if(log, [](const std::string& line) {
            return base::lowercase(line).find("error") != std::string::npos;
        });
        if (error != log.end()) cause = *error;
    }
    throw Uncheckable("the driver did not build its instrumented program: " + cause);
}

/// Only NVIDIA's compiler takes a limit. It allots registers to whole warps, eight a thread at a time.
std::string register_limit(cl_device_id device, std::size_t group_size) {
    const std::size_t registers = ask_device<cl_uint>(device, CL_DEVICE_REGISTERS_PER_BLOCK_NV);
    if (group_size == 0 || registers == 0) return {};
    constexpr std::size_t warp_per_scheduler = 128;
    const std::size_t threads =
        (group_size + warp_per_scheduler - 1) / warp_per_scheduler * warp_per_scheduler;
    return fmt::format(" -cl-nv-maxrregcount={}", registers / threads / 8 * 8);
}

/// For --dump. Files are named after the unit's first kernel and a hash, so a repeated build adds none.
void dump(const rewrite::Unit& unit, const std::string& source, const std::string& options) {
    const std::string folder = base::environment(channel::variable::dump_folder);
    if (folder.empty()) return;
    const std::string stem =
        fmt::format("{}/{:.64}-{:016x}", folder, unit.kernels.empty() ? "unit" : unit.kernels.begin()->first,
                    base::checksum(source + options));
    try {
        base::write_file(stem + ".cl", source);
        base::write_file(stem + ".options", options + "\n");
    } catch (const Error& error) {
        throw Uncheckable(fmt::format("--dump failed: {}", error.what()));
    }
}

}  // namespace

Owned<cl_program> compile(const Context& context, cl_device_id device, const rewrite::Recipe& recipe,
                          const PluginSet& plugins, const Variant& variant) {
    std::vector<std::string> kernels;
    for (const rewrite::Unit& unit : recipe.units) {
        for (const auto& kernel : unit.kernels) kernels.push_back(kernel.first);
    }
    const auto busy =
        channel::journal::busy_with("compiling the instrumented form of " + program_with(kernels));
    // Left alone, NVIDIA's compiler spends so many registers on the shadows' rare paths that few groups run
    // at once.
    const std::size_t group_size = plugins.instrumentation.has(rewrite::Need::shadow)
                                       ? ask_device<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE)
                                       : variant.group_size;
    std::vector<Owned<cl_program>> programs;
    std::vector<cl_program> handles;
    std::size_t sites = 0;
    std::size_t objects = 0;
    for (const rewrite::Unit& unit : recipe.units) {
        const std::string source = fmt::format(
            "#define __CLARION_FIRST_SITE {}\n#define __CLARION_FIRST_OBJECT {}\n#define __CLARION_POCL_CPU "
            "{:d}\n{}{}{}{}",
            sites, objects, is_pocl_cpu(device), variant.definitions, unit.definitions, plugins.device_code,
            unit.source);
        sites += unit.sites.size();
        objects += unit.objects.size();
        cl_program program = handles.emplace_back(programs.emplace_back(context.program_from(source)).get());
        const std::string options = "-w" + unit.options + register_limit(device, group_size);
        dump(unit, source, options);
        require_built(recipe.separately_compiled
                          ? driver.clCompileProgram(program, 1, &device, options.c_str(), 0, nullptr, nullptr,
                                                    nullptr, nullptr)
                          : driver.clBuildProgram(program, 1, &device, options.c_str(), nullptr, nullptr),
                      program, device);
    }
    if (!recipe.separately_compiled) return std::move(programs.front());

    cl_int status = CL_SUCCESS;
    Owned<cl_program> linked(driver.clLinkProgram(context.handle(), 1, &device, recipe.link_options.c_str(),
                                                  static_cast<cl_uint>(handles.size()), handles.data(),
                                                  nullptr, nullptr, &status));
    require_built(status, linked.get(), device);
    return linked;
}

}  // namespace clarion::instrumented
