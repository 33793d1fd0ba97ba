#include "captured/options.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>

#include "base/build_options.hpp"
#include "base/inert_text.hpp"
#include "base/text.hpp"

namespace clarion::captured {

namespace {

bool is_made_of(std::string_view text, std::string_view besides_letters_and_digits) {
    return std::ranges::all_of(text, [&](unsigned char c) {
        return (c < 0x80 && std::isalnum(c) != 0) ||
               besides_letters_and_digits.find(static_cast<char>(c)) != std::string_view::npos;
    });
}

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return word.starts_with(start); });
}

std::string without_quotes(std::string text) {
    std::erase_if(text, [](char c) { return c == '"' || c == '\'' || c == '\\'; });
    return text;
}

/// Some drivers split a quoted value at its blanks, so no later piece of it may pass for an option or a path.
bool is_portable_definition(std::string_view word) {
    if (word != base::inert(word) || word.find('=') == std::string_view::npos) return false;
    const std::vector<std::string> pieces = base::split(without_quotes(std::string(word)), " \t");
    return std::all_of(pieces.begin() + 1, pieces.end(), [](const std::string& piece) {
        return piece.size() == 1 ||
               (!starts_with_any(piece, {"-", "@"}) && piece.find('/') == std::string::npos);
    });
}

[[noreturn]] void refuse_option(const std::string& word) {
    throw Error(fmt::format("a capture cannot hold the build option '{}'", base::inert(word)));
}

void define(SortedOptions& sorted, const std::string& definition) {
    const std::size_t equals = definition.find('=');
    const std::string name = definition.substr(0, equals);
    std::string value = equals == std::string::npos ? "1" : definition.substr(equals + 1);
    // Drivers disagree on what quotes mean, so those stay for the driver to read.
    if (value != without_quotes(value) && is_portable_option("-D" + definition)) {
        sorted.macros.erase(name);
        return sorted.others.push_back("-D" + definition);
    }
    if (value.size() > 1 && value.starts_with('"') && value.ends_with('"'))
        value = value.substr(1, value.size() - 2);
    if (!is_definition(name, value)) refuse_option("-D" + definition);
    sorted.macros[name] = value;
}

void undefine(SortedOptions& sorted, const std::string& name) {
    if (sorted.macros.erase(name) > 0) return;
    if (!is_portable_option("-U" + name)) refuse_option("-U" + name);
    sorted.others.push_back("-U" + name);
}

}  // namespace

SortedOptions sort_options(std::string_view options) {
    SortedOptions sorted;
    const std::vector<std::string> words = base::split_build_options(options);
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string& word = words[i];
        if (word.starts_with("-D")) {
            define(sorted, word.substr(2));
        } else if (word.starts_with("-I")) {
            std::string folder = word.substr(2);
            std::erase(folder, '"');
            sorted.folders.emplace_back(folder);
        } else if (word.starts_with("-U")) {
            undefine(sorted, word.substr(2));
        } else if (word == "-s") {
            ++i;  // The source's path, for Intel's debugger.
        } else if (is_portable_option(word)) {
            sorted.others.push_back(word);
        } else if (!starts_with_any(word, {"-save-temps", "-create-library", "-enable-link-options"})) {
            refuse_option(word);
        }
    }
    return sorted;
}

bool is_portable_option(std::string_view word) {
    if (word.starts_with("-D")) return is_portable_definition(word);
    if (word.starts_with("-cl-")) return is_made_of(word, "-+=.,_");
    if (word == "-w" || word == "-g" || word == "-ffast-math") return true;
    return word.size() > 2 && is_made_of(word, "-=_") &&
           starts_with_any(word, {"-O", "-U", "-W", "-fno-", "-fbin-", "-ffp-contract=", "-gline-tables"});
}

bool is_vendor_option(std::string_view word) {
    return starts_with_any(word, {"-cl-nv-", "-cl-intel-", "-cl-arm-", "-cl-qcom-", "-f", "-O"});
}

bool is_definition(std::string_view name, std::string_view value) {
    return !name.empty() && is_made_of(name, "_$(),. ") && value == base::inert(value) &&
           !base::trim(value).ends_with('\\');
}

}  // namespace clarion::captured
