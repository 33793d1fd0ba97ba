#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/common/option.hpp"

namespace clarion::cli {

/// One word after `clarion`. It fails by throwing: a UsageError gives exit status 2, anything else 1.
class Command {
public:
    virtual ~Command() = default;

    [[nodiscard]] virtual std::string name() const = 0;
    [[nodiscard]] virtual std::string summary() const = 0;

    /// Whole command lines, for --help. The tests run them.
    [[nodiscard]] virtual std::vector<std::string> examples() const = 0;

    /// Lines for --help that no one option explains.
    [[nodiscard]] virtual std::string details() const { return ""; }

    /// The options store what they read in this object, before run().
    [[nodiscard]] virtual std::vector<Option> options() = 0;

    virtual void run() = 0;

    /// After a run() that did not throw.
    [[nodiscard]] virtual int exit_status() const { return 0; }
};

std::unique_ptr<Command> devices_command();
std::unique_ptr<Command> demo_command();
std::unique_ptr<Command> blur_command();
std::unique_ptr<Command> idw_command();
std::unique_ptr<Command> build_command();
std::unique_ptr<Command> run_command();
std::unique_ptr<Command> check_command();
std::unique_ptr<Command> completion_command();

}  // namespace clarion::cli
