#include "instrumented/build/build.hpp"

#include <fmt/core.h>

#include "base/process.hpp"
#include "base/text.hpp"
#include "channel/environment.hpp"
#include "channel/pending.hpp"
#include "instrumented/build/cache.hpp"

namespace clarion::instrumented {

namespace {

using namespace rewrite;

Unit run_rewriter(const std::string& request) {
    const std::string path = base::environment(channel::variable::rewriter);
    base::ChildOutput output;
    try {
        // No environment: the program's preloads and library path are not for the rewriter.
        output = base::output_of({{path}, std::vector<std::string>{}}, request);
    } catch (const std::system_error& error) {
        throw Uncheckable(fmt::format("'{}' did not start: {}", path, error.what()));
    }
    Unit unit;
    if (decode(output.out, unit)) return unit;
    const std::string& said = output.err;
    throw Uncheckable("the rewriter crashed" + (said.empty() ? "" : ": " + said.substr(0, said.find('\n'))));
}

Unit cached_rewrite(const RewriteRequest& request) {
    const std::string key = encode(request);
    Unit unit;
    if (decode(cache::load("unit", key), unit)) return unit;
    unit = run_rewriter(key);
    if (!unit.read_files) cache::save("unit", key, encode(unit));
    return unit;
}

std::string quoted_definitions(Context& context, cl_device_id device, const BuildOptions& options) {
    if (options.quoted_names.empty()) return {};
    std::string lines;
    for (const auto& [name, macro] :
         ask_driver(context, device, options.quoted_definitions, options.quoted_names))
        lines += fmt::format("#define {} {}\n", name, macro.value);
    return lines;
}

}  // namespace

std::string program_with(const std::vector<std::string>& kernels) {
    if (kernels.empty()) return "a program";
    return fmt::format("the program of kernel '{:.100}'{}", kernels.front(),
                       kernels.size() == 1 ? "" : " and " + base::count_of(kernels.size() - 1, "other"));
}

Unit rewrite_source(Context& context, cl_device_id device, const std::string& source,
                    const intercept::Build& build, const Instrumentation& instrumentation) {
    if (base::environment(channel::variable::rewriter).empty())
        throw Uncheckable("Clarion was built without Clang");
    const BuildOptions options = sort_options(build.options);
    if (base::lowercase(options.for_compiler).find("clc++") != std::string::npos)
        throw Uncheckable("its program is C++ for OpenCL, and the rewriter reads only OpenCL C");

    const auto busy = channel::journal::busy_with("instrumenting " +
                                                  program_with(intercept::kernel_names_of(build.program)));
    const intercept::Code& given = *build.inputs.front();
    channel::journal::record_source(source, given.source_given);
    RewriteRequest request{source,
                           quoted_definitions(context, device, options) + options.directives,
                           options.include_folders,
                           build.headers,
                           build.step == intercept::Build::Step::compile,
                           ask_device<cl_uint>(device, CL_DEVICE_ADDRESS_BITS),
                           ask_driver(context, device, options.for_compiler, usual_macro_names(device)),
                           instrumentation,
                           given.string_starts};
    // Each round learns of more names, and the source has only so many.
    for (;;) {
        Unit unit = cached_rewrite(request);
        DriverMacros answers = ask_driver(context, device, options.for_compiler, unit.assumed_undefined);
        if (std::ranges::any_of(answers, [](const auto& answer) { return answer.second.defined; })) {
            request.macros.merge(answers);
            continue;
        }
        if (!unit.failure.empty()) throw Uncheckable(unit.failure);
        unit.options = options.for_compiler;
        return unit;
    }
}

}  // namespace clarion::instrumented
