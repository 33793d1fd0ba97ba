#pragma once

#include <clarion/error.hpp>

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/system/paths.hpp"

namespace clarion::cli {

/// The command line itself is wrong, whatever the files hold.
class UsageError : public Error {
public:
    using Error::Error;
};

/// Takes an option's value. The option's name is put before the message of a UsageError that it throws.
using Reader = std::function<void(const std::string&)>;

/// An option as plain data, so that only main.cpp compiles CLI11.
struct Option {
    /// What a shell completes. An `argument` is a file that may follow a prefix, as in NAME=FILE and
    /// out:FILE.
    enum class Kind { word, file, folder, argument };

    std::string names;  ///< "-o,--output", or a word without dashes for a positional argument.
    std::string value;  ///< What the help calls the value; empty for a flag.
    std::string help;
    Reader read;
    bool required = false;
    bool repeated = false;  ///< `read` gets each of any number of words.
    Kind kind = Kind::word;

    /// For a positional argument: it starts at "--" or its own first word, and gets every word from there
    /// untouched.
    bool takes_the_rest = false;

    bool takes_numbers = false;  ///< For a positional argument: its words may be negative numbers.

    /// The words that a shell offers. Without it: the words of a choice_into(), else those in lower case in
    /// `value`.
    std::function<std::vector<std::string>()> suggest{};

    [[nodiscard]] bool is_positional() const { return !names.starts_with('-'); }
};

Option flag(std::string names, std::string help, bool& target);

Option file_option(std::string names, std::string help, Reader read, bool required = false);
Option folder_option(std::string names, std::string help, Reader read);

/// `-- PROGRAM [ARG...]`, for a command that runs one.
Option program_option(std::vector<std::string>& words);

/// The same option, to be given any number of times.
Option repeatable(Option option);

/// Whether C would take the text as a name.
bool is_identifier(std::string_view text);

/// Throws the UsageError "expected ..., but got ...".
[[noreturn]] void reject(std::string_view expected, std::string_view text);

/// A finite number with a decimal point.
double to_number(std::string_view text);

long long to_integer(std::string_view text, long long least, long long most);

Reader number_into(double& target, double least, double most);

/// Stores any text but an empty one in a string, a path or an optional of either.
template <class Target>
Reader text_into(Target& target) {
    return [&target](const std::string& text) {
        if (text.empty()) reject("a name", text);
        if constexpr (std::is_assignable_v<Target&, std::wstring>) {  // Only a path is.
            target = base::path_from(text);
        } else {
            target = text;
        }
    };
}

/// As text_into(), for a repeatable option.
template <class Target>
Reader each_into(std::vector<Target>& targets) {
    return [&targets](const std::string& text) { text_into(targets.emplace_back())(text); };
}

/// The Reader of one of a few words. Completion finds them in it.
struct ChoiceReader {
    std::vector<std::string> words;
    std::function<void(std::size_t)> choose;

    void operator()(const std::string& text) const;
};

/// Stores the meaning of one of a few words.
template <class Meaning, class Target>
Reader choice_into(Target& target, const std::vector<std::pair<std::string, Meaning>>& choices) {
    ChoiceReader reader{.choose = [&target, choices](std::size_t index) { target = choices[index].second; }};
    for (const auto& choice : choices) reader.words.push_back(choice.first);
    return reader;
}

}  // namespace clarion::cli
