#pragma once

// The calls that queue nothing: builds, set-up and waits.

#include "intercept/tool.hpp"
#include "tools/profile/log.hpp"

namespace clarion::tools::profile {

/// What a build leaves with its code.
struct BuildFacts {
    std::uint32_t program = 0;
    std::uint64_t recipe = 0;
    bool groups_may_be_uneven = false;
};

void note_build(const intercept::Build& build, intercept::Code& code);

/// The state of a queue.
struct QueueUse {
    std::atomic<cl_event> last_event = nullptr;  ///< The program's own, of the last command.
    std::atomic<bool> hands_over = false;        ///< Another queue or OpenGL uses its memory too.
};

/// The number by which the log knows an object.
inline std::uint32_t number_of(const intercept::Object& object) {
    return static_cast<std::uint32_t>(object.created_at);
}

/// Logs a timed call, unless it is a quick one of no interest. Gives its number, or none.
Index log_plain_call(intercept::Call& call);

}  // namespace clarion::tools::profile
