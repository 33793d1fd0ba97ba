#include "report/capture_command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/inert_text.hpp"

namespace clarion::report {

namespace {

bool needs_no_quotes(unsigned char letter) {
    return (letter < 0x80 && std::isalnum(letter) != 0) ||
           std::string_view("_-+/.,:@=").find(static_cast<char>(letter)) != std::string_view::npos;
}

std::string shell_word(const std::string& word) {
    // At the start of a word, zsh expands "=".
    if (!word.empty() && word.front() != '=' && std::ranges::all_of(word, needs_no_quotes)) return word;
    // A tab would not survive being copied from a terminal.
    const bool is_printable = base::inert(word) == word && word.find('\t') == std::string::npos;
    std::string quoted = is_printable ? "'" : "$'";
    for (const char letter : word) {
        const auto code = static_cast<unsigned char>(letter);
        if (is_printable) {
            quoted += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
        } else if (code < ' ' || code > '~' || letter == '\'' || letter == '\\') {
            quoted += fmt::format("\\{:03o}", code);
        } else {
            quoted += letter;
        }
    }
    return quoted + '\'';
}

}  // namespace

std::string capture_command(const std::string& kernel, std::uint64_t launch,
                            std::span<const std::string> program) {
    if (launch == 0 || program.empty()) return {};
    std::string command =
        fmt::format("clarion capture -o {} --kernel {} --launches {} --",
                    shell_word(fmt::format("{:.200}-{}", kernel, launch)), shell_word(kernel), launch);
    for (const std::string& word : program) command.append(" ").append(shell_word(word));
    return command;
}

}  // namespace clarion::report
