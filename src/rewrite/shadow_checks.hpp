#pragma once

#include "base/text.hpp"
#include "channel/environment.hpp"

namespace clarion::check {

using namespace channel;

/// The checks that keep shadow memory, and so are made only on request. Either brings that of barriers with
/// it: they add barriers of their own, which are safe only while a group keeps together.
struct ShadowChecks {
    bool races = false;
    bool uninit = false;

    [[nodiscard]] bool any() const { return races || uninit; }
};

inline const ShadowChecks& requested_checks() {
    static const ShadowChecks checks{base::environment(variable::flags).find("races") != std::string::npos,
                                     base::environment(variable::flags).find("uninit") != std::string::npos};
    return checks;
}

}  // namespace clarion::check
