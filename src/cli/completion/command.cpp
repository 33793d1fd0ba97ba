#include <completion_scripts.hpp>

#include "cli/common/command.hpp"
#include "cli/common/console.hpp"

namespace clarion::cli {

namespace {

class CompletionCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"Print a shell's script for Tab completion", {"source <(clarion completion bash)"}};
    }

    [[nodiscard]] std::vector<Option> options() override {
        return {{"SHELL", "bash|zsh|fish", "The shell",
                 choice_into<std::string_view>(script_, {{"bash", completion_scripts::bash},
                                                         {"zsh", completion_scripts::zsh},
                                                         {"fish", completion_scripts::fish}}),
                 /*required=*/true}};
    }

    void run() override { print(script_); }

private:
    std::string_view script_;
};

}  // namespace

std::unique_ptr<Command> completion_command() {
    return std::make_unique<CompletionCommand>();
}

}  // namespace clarion::cli
