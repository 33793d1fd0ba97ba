#include "cli/common/compiler_log.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <fstream>
#include <optional>
#include <set>

#include "base/quote.hpp"
#include "base/system/paths.hpp"
#include "base/text.hpp"

namespace clarion::cli {

namespace {

struct LoggedPlace {
    std::string file;
    int line = 0;
    int column = 0;
};

/// Takes "FILE:LINE:COLUMN" from the start of the text.
std::optional<LoggedPlace> take_place(std::string& text) {
    for (std::size_t colon = text.find(':'); colon != std::string::npos; colon = text.find(':', colon + 1)) {
        LoggedPlace place;
        int length = 0;
        if (std::sscanf(&text[colon], ":%9d:%9d%n", &place.line, &place.column, &length) != 2) continue;
        place.file = text.substr(0, colon);
        text.erase(0, colon + length);
        return place;
    }
    return std::nullopt;
}

std::string respelt(const std::string& text, const PathSpellings& spellings) {
    for (const auto& [logged, written] : spellings) {
        if (text.starts_with(logged)) return written + text.substr(logged.size());
    }
    return text;
}

std::string diagnostic(const LoggedPlace& place, std::string_view level, std::string_view message,
                       const PathSpellings& spellings) {
    const std::string start = fmt::format("{}:{}:{}", place.file, place.line, place.column);
    return fmt::format(
        "{}: {}: {}{}\n", respelt(start, spellings), level, message,
        base::quote_line(std::ifstream(base::path_from(place.file)), place.line, place.column));
}

/// PoCL writes "error: FILE:3:5: why", and inside a macro "error: FILE:3:5 <Spelling=FILE:1:9>: why".
std::optional<std::string> from_pocl_form(const std::string& entry, const PathSpellings& spellings) {
    const std::string level = entry.substr(0, entry.find(": "));
    if (level == entry || (level != "error" && level != "warning")) return std::nullopt;
    std::string rest = entry.substr(level.size() + 2);
    const std::optional<LoggedPlace> place = take_place(rest);
    if (!place) return std::nullopt;

    constexpr std::string_view spelling = " <Spelling=";
    std::optional<LoggedPlace> origin;
    if (rest.starts_with(spelling)) origin = take_place(rest.erase(0, spelling.size()));
    rest.erase(0, rest.find_first_not_of(">: "));
    return diagnostic(*place, level, rest, spellings) +
           (origin ? diagnostic(*origin, "note", "expanded from here", spellings) : "");
}

/// PoCL sums up every failure, and NVIDIA's compiler says this of a kernel that has no such attribute.
bool tells_nothing(const std::string& entry) {
    return entry.ends_with("failed to build the program") ||
           entry.find("is a kernel, so overriding noinline attribute") != std::string::npos;
}

}  // namespace

std::string log_for_editors(const std::string& log, const PathSpellings& spellings) {
    constexpr std::string_view included = "In file included from ";
    std::string text;
    std::set<std::string> seen;  // PoCL tells of the preprocessor's warnings twice.
    for (const std::string& entry : base::split(log, "\r\n")) {
        if (const auto rewritten = from_pocl_form(entry, spellings)) {
            if (seen.insert(entry).second) text += *rewritten;
        } else if (entry.starts_with(included)) {
            // The user's file is itself included, by a text of ours.
            const std::string place = respelt(entry.substr(included.size()), spellings);
            if (!place.starts_with('<')) text += fmt::format("{}{}\n", included, place);
        } else if (!tells_nothing(entry)) {
            text += respelt(entry, spellings) + '\n';
        }
    }
    return text;
}

}  // namespace clarion::cli
