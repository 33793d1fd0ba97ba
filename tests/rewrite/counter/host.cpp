// A layer whose only tool gives rewriter.cpp's plug-in its buffer, and prints "LINE WHAT COUNT" for each
// site.

#include "instrumented/tool.hpp"

namespace {

using namespace clarion;
using namespace clarion::instrumented;

void prepare(Launch& launch, Setup& setup) {
    const std::vector<rewrite::Site>& sites = launch.recipe->units.front().sites;
    cl_mem buffer =
        launch.buffers.emplace_back(launch.context->zeroed_buffer(sites.size() * sizeof(cl_uint))).get();
    setup.bind("counts", buffer);
    launch.when_ended.emplace_back([buffer, &sites](const Launch& ended) {
        std::vector<cl_uint> counts(sites.size());
        ended.context->read(ended.device, buffer, 0, std::span(counts).size_bytes(), counts.data());
        for (std::size_t number = 0; const rewrite::Site& site : sites) {
            const std::string what = !site.builtin.empty() ? site.builtin : site.writes ? "write" : "read";
            fmt::print(stderr, "[{} {} {}]\n", site.line.number, what, counts[number++]);
        }
    });
}

}  // namespace

intercept::Tools clarion::intercept::make_tools() {
    const PluginSet plugins({{"counter"}, rewrite::Need::accesses}, {{.prepare = prepare}});
    Tools made;
    made.push_back(make_tool(plugins, plugins));
    return made;
}
