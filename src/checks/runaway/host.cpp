// The check that left the accesses out words the finding, from Fault::ended_loop.

#include "instrumented/plugin.hpp"
#include "kernels/runaway.hpp"

namespace clarion::checks::runaway {

instrumented::Plugin make_host_plugin() {
    return {.device_code = std::string(kernels::runaway)};
}

}  // namespace clarion::checks::runaway
