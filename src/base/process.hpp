#pragma once

// Child processes of the tools, which need Linux.
// A command's first word is looked for on the PATH, and no shell reads the others.

#include <sys/types.h>

#include <array>
#include <csignal>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clarion::base {

struct Child {
    static constexpr int inherited = -1;

    std::vector<std::string> command;
    std::optional<std::vector<std::string>> environment;  ///< "NAME=value" each; the parent's if absent.
    const sigset_t* blocked_signals = nullptr;            ///< The parent's if null.
    std::array<int, 3> streams{inherited, inherited, inherited};  ///< Its input, output and error.
};

/// Throws a std::system_error if the child cannot be started.
pid_t spawn(const Child& child);

struct ChildOutput {
    std::string out;
    std::string err;
};

/// Runs it to its end. There is no exit status: inside another program, that may reap the child first.
/// Throws as spawn() does.
ChildOutput output_of(Child child, std::string_view input = {});

}  // namespace clarion::base
