// `clarion check`: each check that was asked for, and then the instrumented programs that serve them.

#include "instrumented/tool.hpp"

#include "base/text.hpp"
#include "channel/environment.hpp"
#include "checks/registry.hpp"

#define CLARION_DECLARE_CHECK_TOOL(name)          \
    namespace clarion::checks::name {             \
    std::unique_ptr<intercept::Tool> make_tool(); \
    }
CLARION_CHECKS_WITH_TOOL(CLARION_DECLARE_CHECK_TOOL)

#define CLARION_DECLARE_PLUGIN(name)         \
    namespace clarion::checks::name {        \
    instrumented::Plugin make_host_plugin(); \
    }
CLARION_CHECKS_WITH_HOST(CLARION_DECLARE_PLUGIN)

namespace clarion::tools::check {

namespace {

instrumented::PluginSet plugins_of(const rewrite::Instrumentation& chosen) {
    std::vector<instrumented::Plugin> plugins;
#define CLARION_ADD_PLUGIN(name) \
    if (chosen.includes(#name)) plugins.push_back(checks::name::make_host_plugin());
    CLARION_CHECKS_WITH_HOST(CLARION_ADD_PLUGIN)
    return {chosen, std::move(plugins)};
}

}  // namespace

void add_to(intercept::Tools& tools) {
    const rewrite::Instrumentation chosen =
        checks::chosen_by(base::split(base::environment(channel::variable::flags), ","));
#define CLARION_ADD_CHECK_TOOL(name) \
    if (chosen.includes(#name)) tools.push_back(checks::name::make_tool());
    CLARION_CHECKS_WITH_TOOL(CLARION_ADD_CHECK_TOOL)
    tools.push_back(instrumented::make_tool(plugins_of(chosen), plugins_of(checks::chosen_by({})),
                                            instrumented::kernel_filter()));
}

}  // namespace clarion::tools::check
