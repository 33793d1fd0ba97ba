#include "cli/completion/suggestions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace clarion::cli {

namespace {

/// Lists those of the words offered that start as the typed one does.
struct Offer {
    std::string typed;
    std::string text = "words\n";

    void add(const std::string& word, std::string_view description = "") {
        if (word.starts_with(typed)) text += fmt::format("{}\t{}\n", word, description);
    }
};

const Option* option_called(const std::vector<Option>& options, const std::string& name) {
    const auto found = std::ranges::find_if(options, [&](const Option& option) {
        return !option.is_positional() && std::ranges::count(base::fields(option.names, ','), name) > 0;
    });
    return found == options.end() ? nullptr : &*found;
}

const Option* positional_at(const std::vector<Option>& options, std::size_t place) {
    for (const Option& option : options) {
        if (option.is_positional() && (option.repeated || option.takes_the_rest || place-- == 0))
            return &option;
    }
    return nullptr;
}

std::vector<std::string> words_for(const Option& option) {
    if (option.suggest) return option.suggest();
    if (const auto* choice = option.read.target<ChoiceReader>()) return choice->words;
    std::vector<std::string> words = base::fields(option.value, '|');
    std::erase_if(words, [](const std::string& word) { return word != base::lowercase(word); });
    return words;
}

/// `start` is what precedes the value in its word.
std::string suggest_value(const Option& option, const std::string& typed, std::size_t start) {
    using enum Option::Kind;
    if (const std::size_t mark = typed.find_last_of("=:");
        mark != std::string::npos && option.kind == argument)
        start = mark + 1;
    if (option.kind != word)
        return fmt::format("{}\t{}\n", option.kind == folder ? "folders" : "files", typed.substr(0, start));
    Offer offer{typed};
    for (const std::string& choice : words_for(option)) offer.add(typed.substr(0, start) + choice);
    return offer.text;
}

std::string suggest_option(const std::vector<Option>& options, const std::string& typed) {
    if (const std::size_t equals = typed.find('='); equals != std::string::npos) {
        if (const Option* option = option_called(options, typed.substr(0, equals)))
            return suggest_value(*option, typed, equals + 1);
    }
    Offer offer{typed};
    for (const Option& option : options) {
        if (option.is_positional()) continue;
        for (const std::string& name : base::fields(option.names, ',')) offer.add(name, option.help);
    }
    offer.add("--help", "Show the options and an example");
    return offer.text;
}

/// A suggestion may depend on an earlier word, as a kernel's name does on its file.
void try_to_read(const Option& option, const std::string& word) {
    try {
        option.read(word);
    } catch (const UsageError&) {
        // Running the line will tell of it.
    }
}

std::string suggest_within(const std::vector<Option>& options, std::span<const std::string> words) {
    const std::string& typed = words.back();
    std::size_t place = 0;
    bool takes_options = true;
    for (std::size_t i = 0; i + 1 < words.size(); ++i) {
        if (!takes_options || !words[i].starts_with('-') || words[i] == "-") {
            const Option* positional = positional_at(options, place++);
            if (positional == nullptr) continue;
            try_to_read(*positional, words[i]);
            takes_options = takes_options && !positional->takes_the_rest;
        } else if (words[i] == "--") {
            takes_options = false;
        } else if (const Option* option = option_called(options, words[i]);
                   option != nullptr && !option->value.empty()) {
            if (++i + 1 == words.size()) return suggest_value(*option, typed, 0);
        }
    }
    const Option* positional = positional_at(options, place);
    if (takes_options && (typed.starts_with('-') || positional == nullptr))
        return suggest_option(options, typed);
    return positional == nullptr ? Offer{}.text : suggest_value(*positional, typed, 0);
}

}  // namespace

std::string suggestions_for(const Commands& commands, std::span<const std::string> words) {
    Offer offer{words.empty() ? "" : words.front()};
    for (const auto& [name, command] : commands) {
        if (words.size() > 1 && name == words.front())
            return suggest_within(command->options(), words.subspan(1));
        if (words.size() <= 1) offer.add(name, command->help().summary);
    }
    if (words.size() == 1 && offer.typed.starts_with('-')) {
        offer.add("--help", "List the commands");
        offer.add("--version", "Print the version");
    }
    return offer.text;
}

}  // namespace clarion::cli
