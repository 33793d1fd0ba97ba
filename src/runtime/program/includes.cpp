#include "runtime/program/includes.hpp"

#include <fmt/core.h>

#include <clarion/program.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <set>
#include <vector>

#include "base/files.hpp"
#include "base/system/paths.hpp"

namespace clarion::detail {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t none = std::string_view::npos;

/// Options split at blanks outside double quotes, with the quotes removed.
std::vector<std::string> option_words(std::string_view options) {
    std::vector<std::string> words(1);
    bool quoted = false;
    for (const char c : options) {
        if (c == '"') {
            quoted = !quoted;
        } else if (quoted || std::isspace(static_cast<unsigned char>(c)) == 0) {
            words.back() += c;
        } else if (!words.back().empty()) {
            words.emplace_back();
        }
    }
    return words;
}

std::string join_continued_lines(std::string_view source) {
    std::string joined;
    for (std::size_t slash = source.find('\\'); slash != none; slash = source.find('\\')) {
        const std::size_t next = source.find_first_not_of(" \t\r", slash + 1);
        const bool continues = next != none && source[next] == '\n';
        joined += source.substr(0, continues ? slash : slash + 1);
        source.remove_prefix(continues ? next + 1 : slash + 1);
    }
    return joined += source;
}

std::string_view skip_blanks_and_comments(std::string_view text) {
    while (true) {
        text.remove_prefix(std::min(text.find_first_not_of(" \t\f\v"), text.size()));
        const std::size_t end = text.starts_with("/*") ? text.find("*/", 2) : none;
        if (end == none) return text;
        text.remove_prefix(end + 2);
    }
}

bool depends_on_more_than_files(std::string_view text) {
    constexpr std::array names{"__has_include", "__DATE__", "__TIME__", "__TIMESTAMP__"};
    return std::ranges::any_of(names, [&](const char* name) { return text.find(name) != none; });
}

/// Whether a # after this text could begin a directive.
bool ends_at_line_start(std::string_view before) {
    before = before.substr(0, before.find_last_not_of(" \t\f\v") + 1);
    return before.empty() || before.ends_with('\n') || before.ends_with('\r') || before.ends_with("*/") ||
           before.ends_with("\xEF\xBB\xBF");
}

/// What follows each include directive, those that a comment or a condition hides among them.
std::vector<std::string_view> include_operands(std::string_view text) {
    std::vector<std::string_view> operands;
    for (const std::string_view hash : {"#", "%:", "?\?="}) {
        for (std::size_t at = text.find(hash); at != none; at = text.find(hash, at + 1)) {
            const std::string_view rest = skip_blanks_and_comments(text.substr(at + hash.size()));
            const std::string_view word =
                rest.substr(0, rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz_"));
            if ((word == "include" || word == "include_next" || word == "import") &&
                ends_at_line_start(text.substr(0, at))) {
                operands.push_back(skip_blanks_and_comments(rest.substr(word.size())));
            }
        }
    }
    return operands;
}

/// The names that a file includes. Nothing if one is computed.
std::optional<std::vector<std::string>> included_names(std::string_view source) {
    const std::string text = join_continued_lines(source);
    if (depends_on_more_than_files(text)) return std::nullopt;
    std::vector<std::string> names;
    for (const std::string_view operand : include_operands(text)) {
        if (!operand.starts_with('"') && !operand.starts_with('<')) return std::nullopt;
        names.emplace_back(
            operand.substr(1, operand.find_first_of(operand[0] == '"' ? "\"\n" : ">\n", 1) - 1));
    }
    return names;
}

class IncludeWalk {
public:
    explicit IncludeWalk(std::vector<fs::path> folders) : folders_(std::move(folders)) {}

    /// Appends to `text` what `source`, which lies in `home`, includes. False if that cannot be known.
    bool visit(std::string_view source, const fs::path& home) {
        const auto names = included_names(source);
        if (!names) return false;
        std::vector<fs::path> folders = folders_;
        folders.push_back(home);
        for (const std::string& name : *names) {
            for (const fs::path& folder : folders) {
                if (!visit_file(folder / base::path_from(name))) return false;
            }
        }
        return true;
    }

    std::string text;

private:
    bool visit_file(const fs::path& path) {
        std::error_code ignored;
        if (!fs::is_regular_file(path, ignored)) return true;
        // A linked file includes relative to the link, so only its folder is resolved.
        const fs::path home = fs::weakly_canonical(path.parent_path(), ignored);
        if (!seen_.insert(home / path.filename()).second) return true;
        const std::string contents = base::read_file(path, max_source_size);
        text += fmt::format("{}\n{}\n{}", base::text_of(path), contents.size(), contents);
        return visit(contents, home);
    }

    std::vector<fs::path> folders_;
    std::set<fs::path> seen_;
};

}  // namespace

std::optional<std::string> included_text(std::string_view source, std::string_view options) {
    if (depends_on_more_than_files(options)) return std::nullopt;
    std::vector<fs::path> folders;
    const std::vector<std::string> words = option_words(options);
    for (std::size_t i = 0; i < words.size(); ++i) {
        // -include, -isystem and their kin, and options read from a file.
        if (words[i].starts_with("-i") || words[i].starts_with("--include") || words[i].starts_with('@')) {
            return std::nullopt;
        }
        if (!words[i].starts_with("-I")) continue;
        folders.push_back(
            base::path_from(words[i] == "-I" && i + 1 < words.size() ? words[++i] : words[i].substr(2)));
    }
    folders.emplace_back(".");
    IncludeWalk walk(std::move(folders));
    if (!walk.visit(source, ".")) return std::nullopt;
    return std::move(walk.text);
}

}  // namespace clarion::detail
