#include "instrumented/build/build.hpp"

#include <fmt/core.h>

#include <cctype>

namespace clarion::instrumented {

namespace {

/// Split at blanks outside double quotes. The quotes stay.
std::vector<std::string> words_of(std::string_view options) {
    std::vector<std::string> words;
    bool quoted = false;
    char previous = ' ';
    bool within_word = false;
    for (const char c : options) {
        if (c == '"' && previous != '\\') quoted = !quoted;
        const bool separates = !quoted && std::isspace(static_cast<unsigned char>(c)) != 0;
        if (!separates && !within_word) words.emplace_back();
        if (!separates) words.back() += c;
        within_word = !separates;
        previous = c;
    }
    return words;
}

void add_definition(BuildOptions& options, const std::string& definition) {
    const std::size_t equals = definition.find('=');
    const std::string name = definition.substr(0, equals);
    if (definition.find_first_of("\"'\\") != std::string::npos &&
        name.find_first_of("(\"'") == std::string::npos) {
        options.quoted_definitions += " -D" + definition;
        options.quoted_names.push_back(name);
        return;
    }
    options.directives += fmt::format("#define {} {}\n", name,
                                      equals == std::string::npos ? "1" : definition.substr(equals + 1));
}

}  // namespace

BuildOptions sort_options(std::string_view options) {
    BuildOptions sorted;
    const std::vector<std::string> words = words_of(options);
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string& word = words[i];
        const auto operand = [&] {
            return word.size() == 2 && i + 1 < words.size() ? words[++i] : word.substr(2);
        };
        if (word.starts_with("-D")) {
            add_definition(sorted, operand());
        } else if (word.starts_with("-U")) {
            sorted.directives += fmt::format("#undef {}\n", operand());
        } else if (word.starts_with("-I")) {
            std::erase(sorted.include_folders.emplace_back(operand()), '"');
        } else if (word != "-Werror" && word != "-cl-kernel-arg-info" && word != "-create-library" &&
                   word != "-enable-link-options") {
            sorted.for_compiler += " " + word;
        }
    }
    return sorted;
}

}  // namespace clarion::instrumented
