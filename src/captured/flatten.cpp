#include "captured/flatten.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>

#include <set>

#include "base/text.hpp"
#include "captured/directives.hpp"

namespace clarion::captured {

namespace {

bool opens_condition(const Directive& directive) {
    return directive.name.starts_with("if");
}

bool starts_branch(const Directive& directive) {
    return directive.name.starts_with("el");
}

bool is_pragma_once(const Directive& directive) {
    return directive.name == "pragma" && directive.operand == "once";
}

/// The macro of `#ifndef X`, `#define X`, ..., `#endif` around the whole file. Empty without one.
std::string guard_of(const Outline& outline) {
    const std::vector<Directive>& all = outline.directives;
    if (outline.has_outer_code || all.size() < 3 || all[0].name != "ifndef" || all[1].name != "define" ||
        !(all[1].operand + ' ').starts_with(all[0].operand + ' '))
        return {};
    int depth = 0;
    for (const Directive& directive : all) {
        if (opens_condition(directive)) ++depth;
        if (directive.name == "endif" && --depth == 0) return &directive == &all.back() ? all[0].operand : "";
        if (depth == 1 && starts_branch(directive)) break;
    }
    return {};
}

/// With the answer to each __has_include in its place.
std::string with_probes_answered(const SourceText& file) {
    const std::string_view text = base::without_byte_order_mark(file.text);
    std::string answered;
    std::size_t done = 0;
    for (const std::string_view operand : probed_headers(text)) {
        const std::size_t begin = operand.data() - text.data();
        const std::size_t name = text.rfind("__has_include", begin);
        answered += text.substr(done, name - done);
        answered.append(std::ranges::count(text.substr(name, begin - name), '('), '(');
        answered += file.includes.contains(std::string(operand)) ? '1' : '0';
        done = begin + operand.size();
    }
    return answered += text.substr(done);
}

class Flattener {
public:
    Flattener(const std::vector<SourceText>& files, LineMarks marks) : marks_(marks) {
        std::set<std::string> undefined;
        for (const SourceText& source : files) {
            File& file = files_.emplace_back(File{&source, with_probes_answered(source)});
            file.outline = outline_of(file.text);
            file.is_once = std::ranges::any_of(file.outline.directives, is_pragma_once);
            keeps_numbers_ |= file.text.find("__LINE__") != std::string::npos;
            for (const Directive& directive : file.outline.directives) {
                if (directive.name == "undef") undefined.insert(directive.operand);
            }
        }
        for (File& file : files_) {
            const std::string guard = guard_of(file.outline);
            file.has_guard = !guard.empty() && !undefined.contains(guard);
        }
    }

    void add_file(std::size_t index) {
        File& file = files_[index];
        if (file.is_settled) return;
        if (file.open_count == most_reentries || depth_ == deepest)
            return add("#error a header includes itself too often for a capture\n");
        if (file.is_once || file.has_guard) {
            file.is_settled = true;
            settled_.push_back(index);
        }
        if (file.is_once) add(fmt::format("#ifndef CLARION_ONCE_{0}\n#define CLARION_ONCE_{0}\n", index));
        ++file.open_count;
        ++depth_;
        add_lines(file);
        --depth_;
        --file.open_count;
        add(file.is_once ? "\n\n#endif\n" : "\n\n");
    }

    std::string result;

private:
    static constexpr int most_reentries = 4;
    static constexpr int deepest = 200;

    struct File {
        const SourceText* source;
        std::string text;
        Outline outline{};
        bool is_once = false;
        bool has_guard = false;
        bool is_settled = false;  // It has surely been read here, and would give nothing a second time.
        int open_count = 0;
    };

    void add_lines(const File& file) {
        const std::string_view text = file.text;
        const std::vector<Directive>& directives = file.outline.directives;
        std::size_t done = 0;
        std::size_t line = 1;
        std::vector<std::size_t> branches;  // For each open condition, the size of settled_ at its start.
        bool has_inlined = false;
        mark(file, line);
        for (const Directive& directive : directives) {
            const bool is_guard =
                file.has_guard && (&directive == &directives.front() || &directive == &directives.back());
            if (!is_guard) follow_condition(directive, branches);
            const bool is_dropped =
                directive.includes() || directive.name == "line" || is_pragma_once(directive);
            // A skipped branch skips the marks within it too.
            const bool may_end_skip = has_inlined && (starts_branch(directive) || directive.name == "endif");
            if (!is_dropped && !may_end_skip) continue;

            add(text.substr(done, (is_dropped ? directive.begin : directive.end) - done));
            add("\n");
            const std::size_t next = std::min(text.find('\n', directive.end), directive.end + 1);
            const std::size_t resumed = next < text.size() && text[next] == '\n' ? next + 1 : directive.end;
            line += std::ranges::count(text.substr(done, resumed - done), '\n');
            done = resumed;
            has_inlined |= is_dropped;
            if (directive.includes()) include(file, directive.operand);
            if (directive.name == "line" && keeps_numbers_)
                line = base::whole_text_as<unsigned>(directive.operand.substr(0, directive.operand.find(' ')))
                           .value_or(line);
            mark(file, line);
        }
        add(text.substr(done));
    }

    void follow_condition(const Directive& directive, std::vector<std::size_t>& branches) {
        if (opens_condition(directive)) return branches.push_back(settled_.size());
        if (branches.empty() || (!starts_branch(directive) && directive.name != "endif")) return;
        for (; settled_.size() > branches.back(); settled_.pop_back())
            files_[settled_.back()].is_settled = false;
        if (directive.name == "endif") branches.pop_back();
    }

    void include(const File& file, const std::string& operand) {
        const auto found = file.source->includes.find(operand);
        if (found != file.source->includes.end()) return add_file(found->second);
        add(fmt::format("#error the capture does not hold the header {}\n\n", operand));
    }

    void mark(const File& file, std::size_t line) {
        if (marks_ == LineMarks::no) return;
        std::string path = file.source->path;
        std::ranges::replace_if(
            path, [](char c) { return c == '"' || c == '\\' || c == '\n' || c == '\r'; }, '_');
        result += fmt::format("#line {} \"{}\"\n", line, path);
    }

    void add(std::string_view text) {
        if (result.size() + text.size() > max_source_bytes)
            throw Error(fmt::format("the program and its headers are over the limit of {} MiB",
                                    max_source_bytes >> 20U));
        result += without_file_directives(text);
    }

    LineMarks marks_;
    std::vector<File> files_;
    std::vector<std::size_t> settled_;
    int depth_ = 0;
    bool keeps_numbers_ = false;  // Those of the source's own #line, where results may depend on them.
};

}  // namespace

std::string flatten(const std::vector<SourceText>& files, LineMarks marks) {
    Flattener flattener(files, marks);
    flattener.add_file(0);
    // The probes that are left have a macro as their operand, or are of another kind.
    std::string text;
    for (const std::string_view probe : {"__has_include", "__has_include_next", "__has_embed"}) {
        if (flattener.result.find(probe) != std::string::npos)
            text += fmt::format("#undef {0}\n#define {0}(x) 0\n", probe);
    }
    return text + flattener.result;
}

std::vector<SourceText> with_edit(std::vector<SourceText> edit, std::vector<SourceText> files) {
    std::map<std::string, std::size_t> held;
    for (SourceText& file : files) {
        for (auto& [operand, index] : file.includes) {
            index += edit.size();
            held.emplace(operand, index);
        }
    }
    for (SourceText& file : edit) file.includes.insert(held.begin(), held.end());
    edit.insert(edit.end(), files.begin(), files.end());
    return edit;
}

}  // namespace clarion::captured
