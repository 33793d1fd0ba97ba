#include "captured/gather.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>

#include <optional>
#include <set>

#include "base/files.hpp"
#include "base/inert_text.hpp"
#include "base/text.hpp"
#include "captured/directives.hpp"
#include "captured/files.hpp"

namespace clarion::captured {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view name_characters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

std::string leading_name(const std::string& text) {
    return text.substr(0, text.find_first_not_of(name_characters));
}

bool is_literal(const std::string& operand) {
    return operand.starts_with('"') || operand.starts_with('<');
}

/// The path within quotes, angle brackets, or a stringifying macro's parentheses.
std::string bare_path(std::string text) {
    if (!is_literal(text) && text.ends_with(')')) {
        text.erase(0, text.rfind('(') + 1);
        text.erase(std::min(text.find(')'), text.size()));
    }
    std::erase_if(text, [](char c) { return c == '"' || c == '<' || c == '>' || c == '\\'; });
    return base::trim(text);
}

class Gatherer {
public:
    Gatherer(const SortedOptions& options, const Headers& headers) : folders_(options.folders) {
        folders_.insert(folders_.begin(), ".");  // Drivers look there first.
        for (const auto& [name, text] : headers) headers_.emplace(fs::path(name).lexically_normal(), text);
        for (const auto& [name, value] : options.macros) note_definition(fmt::format("{} {}", name, value));
        for (std::string option : options.others) {
            if (!option.starts_with("-D")) continue;
            option[option.find('=')] = ' ';
            note_definition(option.substr(2));
        }
    }

    void visit(SourceText source) {
        const std::size_t index = files.size();
        const std::string text = files.emplace_back(std::move(source)).text;
        total_ += text.size();
        if (total_ > max_source_bytes)
            throw Error(
                fmt::format("its source and headers are over the limit of {} MiB", max_source_bytes >> 20U));
        for (const Directive& directive : outline_of(text).directives) {
            if (directive.name == "define") note_definition(directive.operand);
            if (directive.includes()) follow(index, directive.operand, directive.name == "include_next");
        }
        for (const std::string_view operand : probed_headers(text))
            follow(index, std::string(operand), false);
    }

    std::vector<SourceText> files;

private:
    void note_definition(const std::string& definition) {
        const std::string name = leading_name(definition);
        definitions_[name].insert(definition.substr(name.size()));
    }

    /// Replaces the macros without parameters. Nothing if one has several definitions.
    [[nodiscard]] std::optional<std::string> expanded(const std::string& text, int depth = 0) const {
        constexpr int deepest = 8;
        if (is_literal(text) || depth == deepest) return text;
        std::string result;
        for (std::size_t at = 0; at < text.size();) {
            const std::string word =
                text.substr(at, std::max<std::size_t>(leading_name(text.substr(at)).size(), 1));
            at += word.size();
            const auto known = definitions_.find(word);
            if (known == definitions_.end() || known->second.begin()->starts_with('(')) {
                result += word;
                continue;
            }
            const auto value = expanded(base::trim(*known->second.begin()), depth + 1);
            if (!value || known->second.size() > 1) return std::nullopt;
            result += *value;
        }
        return result;
    }

    /// A header that is nowhere was in a branch that the compiler skipped.
    void follow(std::size_t from, const std::string& operand, bool skips_own) {
        const std::optional<std::string> spelt = expanded(operand);
        const std::optional<std::size_t> found =
            spelt ? find(from, bare_path(*spelt), spelt->starts_with('<'), skips_own) : std::nullopt;
        if (found) files[from].includes.emplace(operand, *found);
        const bool is_unknown =
            !spelt || (!found && !is_literal(*spelt) && definitions_.contains(leading_name(operand)));
        if (is_unknown)
            throw Error(fmt::format("it is not clear which file '#include {}' means", base::inert(operand)));
    }

    std::optional<std::size_t> find(std::size_t from, const std::string& name, bool is_angled,
                                    bool skips_own) {
        std::vector<fs::path> candidates;
        if (!is_angled && !files[from].path.empty())
            candidates.push_back(fs::path(files[from].path).parent_path() / name);
        for (const fs::path& folder : folders_) candidates.push_back(folder / name);
        for (const fs::path& path : candidates) {
            std::error_code ignored;
            const auto header = headers_.find(path.lexically_normal());
            if (header == headers_.end() && !fs::is_regular_file(path, ignored)) continue;
            const fs::path identity =
                header != headers_.end() ? header->first : fs::weakly_canonical(path, ignored);
            const auto [entry, is_new] = indexes_.try_emplace(identity, files.size());
            const std::size_t index = entry->second;
            if (skips_own && index == from) continue;
            if (is_new)
                visit({path.string(),
                       header != headers_.end() ? header->second : base::read_file(path, max_source_bytes)});
            return index;
        }
        return std::nullopt;
    }

    std::vector<fs::path> folders_;
    std::map<fs::path, std::string> headers_;
    std::map<fs::path, std::size_t> indexes_;
    std::map<std::string, std::set<std::string>> definitions_;  // What follows each macro's name.
    std::size_t total_ = 0;
};

/// The build went well, so the driver has found these, as through a folder that its environment names.
void require_unconditional_headers(const SourceText& file) {
    int depth = 0;
    for (const Directive& directive : outline_of(file.text).directives) {
        if (directive.name.starts_with("if")) ++depth;
        if (directive.name == "endif") --depth;
        if (depth == 0 && directive.includes() && !file.includes.contains(directive.operand))
            throw Error(
                fmt::format("its header {} is in no folder that -I names", base::inert(directive.operand)));
    }
}

}  // namespace

std::vector<SourceText> gather_texts(SourceText first, const SortedOptions& options, const Headers& headers) {
    Gatherer gatherer(options, headers);
    gatherer.visit(std::move(first));
    return std::move(gatherer.files);
}

GatheredUnit gather_unit(std::string_view source, std::string_view options, const Headers& headers) {
    const SortedOptions sorted = sort_options(options);
    GatheredUnit gathered{{{}, sorted.macros, sorted.others}, {}};
    std::vector<SourceText> files = gather_texts({"", std::string(source)}, sorted, headers);
    require_unconditional_headers(files.front());
    for (SourceText& file : files) {
        gathered.unit.files.push_back(
            {fs::path(file.path).filename().string(), hash_of_file("", file.text), std::move(file.includes)});
        gathered.texts.push_back(std::move(file.text));
    }
    return gathered;
}

std::vector<std::string> gather_link_options(std::string_view options) {
    return sort_options(options).others;
}

}  // namespace clarion::captured
