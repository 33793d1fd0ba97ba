#include "base/text.hpp"
#include "channel/environment.hpp"
#include "intercept/tool.hpp"
#include "tools/rows.hpp"

#define CLARION_DECLARE_TOOL(name)        \
    namespace clarion::tools::name {      \
    void add_to(intercept::Tools& tools); \
    }
CLARION_TOOLS(CLARION_DECLARE_TOOL)

clarion::intercept::Tools clarion::intercept::make_tools() {
    const std::string chosen = base::environment(channel::variable::tool);
    Tools made;
#define CLARION_ADD_TOOL(name) \
    if (chosen == #name) clarion::tools::name::add_to(made);
    CLARION_TOOLS(CLARION_ADD_TOOL)
    return made;
}
