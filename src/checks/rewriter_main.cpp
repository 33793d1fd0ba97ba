#include "checks/rows.hpp"
#include "rewrite/plugin.hpp"

#define CLARION_DECLARE(name)                                                   \
    namespace clarion::checks::name {                                           \
    std::unique_ptr<rewrite::Plugin> make_rewriter_plugin(rewrite::Rewriting&); \
    }
CLARION_CHECKS_WITH_REWRITER(CLARION_DECLARE)

namespace clarion::tools::profile::lines {
std::unique_ptr<rewrite::Plugin> make_rewriter_plugin(rewrite::Rewriting&);
}

int main() {
#define CLARION_MAKER(name) clarion::rewrite::PluginMaker{#name, clarion::checks::name::make_rewriter_plugin},
    return clarion::rewrite::serve(std::array{
        CLARION_CHECKS_WITH_REWRITER(CLARION_MAKER)
            clarion::rewrite::PluginMaker{"lines", clarion::tools::profile::lines::make_rewriter_plugin}});
}
