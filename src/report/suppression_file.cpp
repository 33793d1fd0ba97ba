#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <stdexcept>

#include "base/inert_text.hpp"
#include "base/text.hpp"
#include "report/suppressions.hpp"

namespace clarion::report {

namespace {

constexpr std::string_view format_name = "clarion-suppressions";
constexpr std::string_view format_version = "1";

[[noreturn]] void refuse(const std::string& origin, std::string_view problem) {
    throw std::runtime_error(base::inert(fmt::format("{}: {}", origin, problem)));
}

/// Removes one line from the text, whichever system ended it.
std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
    return line;
}

/// The words before any comment. Double quotes keep blanks in a word.
std::vector<std::string> words_of(std::string_view line, const std::string& origin) {
    std::vector<std::string> words;
    bool is_quoted = false;
    bool is_in_word = false;
    for (const char c : line) {
        if (!is_quoted && (c == ' ' || c == '\t')) {
            is_in_word = false;
            continue;
        }
        if (!is_in_word && c == '#') break;
        if (!is_in_word) words.emplace_back();
        is_in_word = true;
        if (c == '"') {
            is_quoted = !is_quoted;
        } else {
            words.back() += c;
        }
    }
    if (is_quoted) refuse(origin, "a quote is not closed");
    return words;
}

void check_version(const std::vector<std::string>& words, const std::string& origin) {
    if (words.size() != 2 || words[0] != format_name) {
        refuse(origin, fmt::format("expected '{} {}' before the first rule", format_name, format_version));
    }
    if (words[1] != format_version) {
        refuse(origin, fmt::format("this release reads version {}, but the file is version {}",
                                   format_version, words[1]));
    }
}

void check_kind(const Suppression& rule, const std::vector<std::string>& kinds) {
    const auto is_meant = [&rule](const std::string& name) {
        return fnmatch(rule.kind.c_str(), name.c_str(), FNM_NOESCAPE) == 0;
    };
    if (rule.kind.empty() || std::ranges::any_of(kinds, is_meant)) return;
    refuse(rule.origin, fmt::format("'{}' is not a kind; they are {}", rule.kind, fmt::join(kinds, ", ")));
}

std::string* field_named(Suppression& rule, std::string_view name) {
    if (name == "kind") return &rule.kind;
    if (name == "kernel") return &rule.kernel;
    if (name == "file") return &rule.file;
    if (name == "line") return &rule.line;
    return nullptr;
}

Suppression rule_of(const std::vector<std::string>& words, const std::string& origin) {
    Suppression rule{origin};
    for (const std::string& word : words) {
        const std::string name = word.substr(0, word.find('='));
        std::string* field = field_named(rule, name);
        if (field == nullptr || word.size() <= name.size() + 1) {
            refuse(origin,
                   fmt::format("expected kind=, kernel=, file= or line= and a value, but got '{}'", word));
        }
        if (!field->empty()) refuse(origin, fmt::format("'{}' is given twice; write a rule for each", name));
        *field = word.substr(name.size() + 1);
    }
    if (rule.line.find_first_not_of("0123456789*?") != std::string::npos) {
        refuse(origin, fmt::format("expected a line's number, but got '{}'", rule.line));
    }
    return rule;
}

}  // namespace

std::vector<Suppression> parse_suppressions(std::string_view text, std::string_view file_name,
                                            const std::vector<std::string>& kinds) {
    if (text.find('\0') != std::string_view::npos) {
        refuse(std::string(file_name), "this is UTF-16 or not text; save it as UTF-8");
    }
    text = base::without_byte_order_mark(text);
    std::vector<Suppression> rules;
    bool has_version = false;
    for (int number = 1; !text.empty(); ++number) {
        const std::string origin = fmt::format("{}:{}", file_name, number);
        const std::vector<std::string> words = words_of(take_line(text), origin);
        if (words.empty()) continue;
        // Files that were joined repeat the version.
        if (!has_version || words[0] == format_name) {
            check_version(words, origin);
            has_version = true;
        } else {
            check_kind(rules.emplace_back(rule_of(words, origin)), kinds);
        }
    }
    return rules;
}

}  // namespace clarion::report
