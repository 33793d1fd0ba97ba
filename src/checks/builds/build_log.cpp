#include "checks/builds/build_log.hpp"

#include <fstream>
#include <optional>
#include <sstream>

#include "base/line_directives.hpp"
#include "base/text.hpp"
#include "channel/source_text.hpp"

namespace clarion::checks::builds {

using base::NumberedLine;
using channel::SourceLine;

namespace {

constexpr auto npos = std::string_view::npos;

/// Reads "error: FILE:4:18: WHAT", as PoCL writes it, and "FILE:4:18: error: WHAT", as the others do.
std::optional<CompilerError> parse_error(std::string_view entry) {
    using base::take, base::take_number;
    const bool is_marked_first = take(entry, "error:");
    for (std::size_t colon = entry.find(':'); colon != npos; colon = entry.find(':', colon + 1)) {
        std::string_view rest = entry.substr(colon + 1);
        int number = 0;
        int column = 0;
        if (!take_number(rest, number) || !take(rest, ":") || !take_number(rest, column)) continue;
        if (take(rest, "<Spelling=")) rest.remove_prefix(std::min(rest.find(">:") + 1, rest.size()));
        take(rest, ":");
        if (!take(rest, "error:") && !take(rest, "fatal error:") && !is_marked_first) return std::nullopt;
        return CompilerError{base::trim(rest), {base::trim(entry.substr(0, colon)), number}, column};
    }
    if (is_marked_first) return CompilerError{base::trim(entry)};
    return std::nullopt;
}

const NumberedLine* find_line(const std::vector<NumberedLine>& lines, std::string_view file, int number) {
    // The last, since a directive that counts from 1 again usually follows a generated preamble.
    const NumberedLine* found = nullptr;
    for (const NumberedLine& line : lines) {
        if (line.file == file && line.number == number) found = &line;
    }
    return found;
}

SourceLine line_of_header(std::string_view text, const std::string& name, int number) {
    const std::vector<NumberedLine> lines = base::number_lines(text, name);
    const NumberedLine* found = find_line(lines, name, number);
    return {name, number, std::string(found != nullptr ? found->text : "")};
}

/// Whether this is a driver's own name for the text that it was handed.
bool names_the_source(std::string_view file) {
    const std::string_view name = file.substr(file.rfind('/') + 1);
    return file.starts_with('<') || name.starts_with("tempfile") || !std::ifstream(std::string(file));
}

SourceLine look_up(const CompilerError& error, const intercept::Code& code, const intercept::Build& build) {
    const SourceLine& logged = error.line;
    const std::vector<NumberedLine> source = base::number_lines(code.source, "");
    const auto in_its_string = [&](const NumberedLine& numbered) {
        const std::ptrdiff_t physical = &numbered - source.data() + 1;
        SourceLine line =
            channel::SourceText(code.source, code.string_starts).line_at(physical, error.column);
        if (!numbered.file.empty()) line.file = numbered.file;
        if (!numbered.file.empty() || numbered.number != physical) line.number = numbered.number;
        return line;
    };
    if (const NumberedLine* renamed = find_line(source, logged.file, logged.number))
        return in_its_string(*renamed);
    for (const auto& [name, text] : build.headers) {
        if (logged.file == name || logged.file.ends_with('/' + name))
            return line_of_header(text, name, logged.number);
    }
    if (!names_the_source(logged.file)) {
        std::ostringstream text;
        text << std::ifstream(logged.file).rdbuf();
        return line_of_header(text.str(), logged.file, logged.number);
    }
    // NVIDIA's compiler, which calls the text <kernel>, counts lines with no regard to #line.
    if (logged.file == "<kernel>" && logged.number <= std::ssize(source))
        return in_its_string(source[logged.number - 1]);
    const NumberedLine* found = find_line(source, "", logged.number);
    return found != nullptr ? in_its_string(*found) : SourceLine{"", logged.number};
}

}  // namespace

CompilerError first_error(std::string_view log, const intercept::Code& code, const intercept::Build& build) {
    for (const std::string_view entry : base::lines_of(log)) {
        auto error = parse_error(entry);
        if (!error) continue;
        if (error->line.number > 0) error->line = look_up(*error, code, build);
        return *error;
    }
    return {};
}

}  // namespace clarion::checks::builds
