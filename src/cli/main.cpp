#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <cctype>
#include <new>

#include "base/text.hpp"
#include "cli/common/command.hpp"
#include "cli/common/console.hpp"
#include "cli/common/output_file.hpp"
#include "cli/completion/suggestions.hpp"
#include "cli/rows.hpp"

namespace clarion::cli {

#define CLARION_DECLARE_COMMAND(name) std::unique_ptr<Command> name##_command();
CLARION_COMMANDS(CLARION_DECLARE_COMMAND)

namespace {

enum ExitStatus { done = 0, failed = 1, bad_usage = 2 };

Commands all_commands() {
    Commands commands;
#define CLARION_ADD_COMMAND(name) commands.emplace_back(#name, name##_command());
    CLARION_COMMANDS(CLARION_ADD_COMMAND)
    return commands;
}

void add_option(CLI::App& parser, const Option& option) {
    if (option.value.empty()) {
        parser.add_flag_callback(
            option.names, [option] { option.read(""); }, option.help);
        return;
    }
    const CLI::callback_t read_each = [option](const CLI::results_t& words) {
        try {
            for (const std::string& word : words) option.read(word);
        } catch (const UsageError& error) {
            throw UsageError(fmt::format("{}: {}", base::fields(option.names, ',').back(), error.what()));
        }
        return true;
    };
    CLI::Option* added = parser.add_option(option.names, read_each, option.help);
    added->type_name(option.value)->required(option.required);
    if (option.repeated) added->expected(1, -1)->allow_extra_args(option.is_positional());
}

std::string footer_of(const Command::Help& help) {
    auto [summary, examples, text] = help;
    text += fmt::format("{}Example{}:", text.empty() ? "" : "\n", examples.size() == 1 ? "" : "s");
    for (const std::string& example : examples) text += fmt::format("\n  {}", example);
    return text;
}

/// Hands the rest of the line to the option that takes it, if there is one, and gives the number of words
/// before it. CLI11 would read options and lists such as [a,b] in them.
int hand_over_the_rest(const std::vector<Option>& options, int argc, char** argv) {
    const auto rest = std::ranges::find_if(options, &Option::takes_the_rest);
    if (rest == options.end()) return argc;
    int own = 2;
    while (own < argc && argv[own][0] == '-' && argv[own] != std::string_view("--")) {
        const auto option = std::ranges::find_if(options, [&](const Option& known) {
            return std::ranges::count(base::fields(known.names, ','), argv[own]) != 0;
        });
        own += option != options.end() && !option->value.empty() ? 2 : 1;
    }
    if (own >= argc) return argc;
    for (int i = argv[own] == std::string_view("--") ? own + 1 : own; i < argc; ++i) rest->read(argv[i]);
    return own;
}

/// CLI11 knows that -5 is no option, but not -.5 or -inf. Behind a blank they pass.
void shield_numbers(std::vector<std::string>& words) {
    for (std::string& word : words) {
        const bool is_fraction =
            word.starts_with("-.") && std::isdigit(static_cast<unsigned char>(word[2])) != 0;
        if (is_fraction || base::fields(word, ',').front() == "-inf") word.insert(word.begin(), ' ');
    }
}

int run(int argc, char** argv) {
    const auto commands = all_commands();
    if (argc > 1 && argv[1] == std::string_view("__complete")) {
        print(suggestions_for(commands, std::vector<std::string>(argv + 2, argv + argc)));
        return done;
    }

    if (argc > 1 && std::ranges::count(base::split(CLARION_ABSENT_COMMANDS, " "), argv[1]) != 0)
        throw Error(fmt::format("'clarion {}' needs Linux", argv[1]));

    CLI::App parser("Clarion: OpenCL, loud and clear", "clarion");
    parser.set_version_flag("--version", "clarion " CLARION_VERSION);
    parser.require_subcommand(0, 1);
    parser.allow_windows_style_options(false);  // /kernels/scale.cl is a path.
    bool takes_numbers = false;
    for (const auto& [name, command] : commands) {
        CLI::App* subparser = parser.add_subcommand(name, command->help().summary);
        subparser->footer(footer_of(command->help()));
        const std::vector<Option> options = command->options();
        for (const Option& option : options) add_option(*subparser, option);
        if (argc <= 1 || argv[1] != name) continue;
        argc = hand_over_the_rest(options, argc, argv);
        takes_numbers = std::ranges::any_of(options, &Option::takes_numbers);
    }
    // CLI11 takes them last first.
    std::vector<std::string> words(std::reverse_iterator(argv + argc),
                                   std::reverse_iterator(argv + std::min(argc, 1)));
    if (takes_numbers) shield_numbers(words);

    try {
        parser.parse(words);
    } catch (const CLI::CallForVersion& version) {
        print(fmt::format("{}\n", version.what()));
        return done;
    } catch (const CLI::Success&) {
        print(parser.help());
        return done;
    } catch (const CLI::ParseError& error) {
        const auto chosen = parser.get_subcommands();
        throw UsageError(fmt::format("{}; see 'clarion {}--help'", error.what(),
                                     chosen.empty() ? "" : chosen.front()->get_name() + " "));
    }
    for (const auto& [name, command] : commands) {
        if (!parser.got_subcommand(name)) continue;
        command->run();
        return command->exit_status;
    }
    print_aside(parser.help());
    throw UsageError("name a command");
}

}  // namespace

}  // namespace clarion::cli

int main(int argc, char** argv) {
    using namespace clarion::cli;
    remove_outputs_on_signals();
    try {
        prepare_console();
        return run(argc, argv);
    } catch (const UsageError& error) {
        tell(error.what());
        return bad_usage;
    } catch (const std::bad_alloc&) {
        tell("this job needs more memory than is free");
    } catch (const std::exception& error) {
        tell(error.what());
    }
    return failed;
}
