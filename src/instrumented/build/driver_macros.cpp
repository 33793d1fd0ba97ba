#include "instrumented/build/build.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "instrumented/build/cache.hpp"
#include "kernels/macro_probe.hpp"

namespace clarion::instrumented {

namespace {

using namespace rewrite;

std::string probe_source(const std::vector<std::string>& names) {
    std::string source = fmt::format("{}__constant char __clarion_answers[] = \"\"\n", kernels::macro_probe);
    for (const std::string& name : names)
        source += fmt::format("#ifdef {0}\n\"{0}=\" __CLARION_EXPANSION({0}) \"\\n\"\n#endif\n", name);
    return source + ";\n__CLARION_PROBE\n";
}

/// A line NAME=VALUE for each name that is defined.
std::string run_probe(Context& context, cl_device_id device, const std::string& options,
                      const std::vector<std::string>& names) {
    const Owned<cl_program> program = context.program_from(probe_source(names));
    require(driver.clBuildProgram(program.get(), 1, &device, (options + " -w").c_str(), nullptr, nullptr),
            "clBuildProgram of a probe for macros");
    cl_int status = CL_SUCCESS;
    const Owned<cl_kernel> kernel(driver.clCreateKernel(program.get(), "clarion_probe", &status));
    require(status, "clCreateKernel");

    constexpr cl_uint capacity = 1 << 16;  // The least constant memory that a device has.
    const Owned<cl_mem> buffer = context.zeroed_buffer(capacity);
    cl_mem handle = buffer.get();
    require(driver.clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), &handle), "clSetKernelArg");
    require(driver.clSetKernelArg(kernel.get(), 1, sizeof capacity, &capacity), "clSetKernelArg");
    require(driver.clEnqueueTask(context.own_queue(device), kernel.get(), 0, nullptr, nullptr),
            "clEnqueueTask");
    std::string answers(capacity, '\0');
    context.read(device, handle, 0, capacity, answers.data());
    const std::string generic = answers[0] == '1' ? std::string(generic_pointers_name) + "=1\n" : "";
    return generic + answers.substr(1, answers.find('\0') - 1);
}

std::string compiler_identity(cl_device_id device, const std::string& options) {
    std::string identity = options;
    for (const cl_device_info name :
         {CL_DEVICE_NAME, CL_DEVICE_VERSION, CL_DRIVER_VERSION, CL_DEVICE_EXTENSIONS})
        identity.append("\n").append(ask_text(driver.clGetDeviceInfo, device, name));
    // Options that drivers add from the environment may define macros too.
    for (const char* name :
         {"POCL_EXTRA_BUILD_FLAGS", "AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND"})
        identity.append("\n").append(base::environment(name));
    return identity;
}

}  // namespace

DriverMacros ask_driver(Context& context, cl_device_id device, const std::string& options,
                        const std::vector<std::string>& names) {
    const std::string key = compiler_identity(device, options);
    DriverMacros known;
    decode(cache::load("macros", key), known);
    std::vector<std::string> unknown;
    for (const std::string& name : names) {
        if (known.try_emplace(name).second) unknown.push_back(name);
    }
    if (!unknown.empty()) {
        for (const std::string& line : base::split(run_probe(context, device, options, unknown), "\n")) {
            const std::size_t equals = line.find('=');
            known[line.substr(0, equals)] = {true, line.substr(equals + 1)};
        }
        cache::save("macros", key, encode(known));
    }
    DriverMacros answers;
    for (const std::string& name : names) answers[name] = known[name];
    return answers;
}

std::vector<std::string> usual_macro_names(cl_device_id device) {
    std::vector<std::string> names =
        base::split(ask_text(driver.clGetDeviceInfo, device, cl_device_info{CL_DEVICE_EXTENSIONS}), " ");
    names.insert(names.end(),
                 {generic_pointers_name, "__OPENCL_C_VERSION__", "__OPENCL_VERSION__", "CL_VERSION_1_0",
                  "CL_VERSION_1_1", "CL_VERSION_1_2", "CL_VERSION_2_0", "CL_VERSION_3_0", "__ENDIAN_LITTLE__",
                  "__IMAGE_SUPPORT__", "__FAST_RELAXED_MATH__", "__clang__", "__NV_CL_C_VERSION",
                  "__AMDGCN__", "__x86_64__", "__cplusplus", "cl_khr_fp16", "cl_khr_fp64", "cl_amd_fp64"});
    return names;
}

}  // namespace clarion::instrumented
