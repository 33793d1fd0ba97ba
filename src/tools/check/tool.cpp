// `clarion check`: each check that was asked for, and then the instrumented programs that serve them.

#include "instrumented/tool.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "channel/environment.hpp"
#include "checks/registry.hpp"

#define CLARION_DECLARE_CHECK_TOOL(name)          \
    namespace clarion::checks::name {             \
    std::unique_ptr<intercept::Tool> make_tool(); \
    }
CLARION_CHECKS_WITH_TOOL(CLARION_DECLARE_CHECK_TOOL)

namespace clarion::tools::check {

void add_to(intercept::Tools& tools) {
    const std::vector<std::string> flags = base::split(base::environment(channel::variable::flags), ",");
    const auto is_on = [&flags](std::string_view name) {
        return std::ranges::find(checks::rows, name, &checks::Row::name)->flag_help.empty() ||
               std::ranges::find(flags, name) != flags.end();
    };
#define CLARION_ADD_CHECK_TOOL(name) \
    if (is_on(#name)) tools.push_back(checks::name::make_tool());
    CLARION_CHECKS_WITH_TOOL(CLARION_ADD_CHECK_TOOL)
    tools.push_back(instrumented::make_tool());
}

}  // namespace clarion::tools::check
