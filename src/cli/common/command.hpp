#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/common/option.hpp"

namespace clarion::cli {

/// One word after `clarion`. It fails by throwing: a UsageError gives exit status 2, anything else 1.
class Command {
public:
    struct Help {
        std::string summary;
        std::vector<std::string> examples;  ///< Whole command lines. The tests run them.
        std::string details{};              ///< What no one option explains.
    };

    virtual ~Command() = default;

    [[nodiscard]] virtual Help help() const = 0;

    /// The options store what they read in this object, before run().
    [[nodiscard]] virtual std::vector<Option> options() = 0;

    virtual void run() = 0;

    int exit_status = 0;  ///< After a run() that did not throw.
};

/// With their names, in the order of the rows in CMakeLists.txt.
using Commands = std::vector<std::pair<std::string, std::unique_ptr<Command>>>;

}  // namespace clarion::cli
