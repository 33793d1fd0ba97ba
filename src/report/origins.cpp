// A line came from a literal, or a file, if all of that is in the program's text and holds the line. So a
// copy that was changed anywhere is not taken for it.

#include "report/origins.hpp"

#include <algorithm>
#include <clarion/error.hpp>
#include <filesystem>
#include <set>
#include <span>
#include <utility>

#include "base/files.hpp"
#include "base/text.hpp"
#include "report/literals.hpp"

namespace clarion::report {

namespace {

using Path = std::filesystem::path;
using Paths = std::set<Path>;

constexpr std::uintmax_t largest_file = std::uintmax_t{1} << 20;
constexpr std::uintmax_t most_bytes_read = std::uintmax_t{16} << 20;
constexpr std::size_t most_folder_entries = 2000;
constexpr std::size_t longest_file_name = 200;

/// A shorter passage could be in the program by chance.
constexpr std::size_t fewest_letters = 32;

bool has_extension(const Path& file, std::initializer_list<std::string_view> extensions) {
    return std::ranges::count(extensions, file.extension().native()) != 0;
}

bool may_hold_kernels(const Path& file) {
    return has_extension(file, {".cl", ".ocl", ".opencl", ".clh", ".py", ".c", ".cc", ".cpp", ".cxx", ".h",
                                ".hh", ".hpp", ".inc"});
}

/// Reads each file once, and only so much in all.
class PassageCache {
public:
    /// The whole file, and then its literals. Nothing for what is no small regular file.
    const std::vector<Passage>& in(const Path& file) {
        const auto [entry, is_new] = files_.try_emplace(file);
        std::error_code error;
        const std::uintmax_t size = is_new ? std::filesystem::file_size(file, error) : 0;
        if (error || size == 0 || size > std::min(largest_file, bytes_left_)) return entry->second;
        bytes_left_ -= size;
        try {
            const std::string text = base::read_file(file, largest_file);
            entry->second =
                literals_in(text, has_extension(file, {".py", ""}) ? Language::python : Language::c);
            entry->second.emplace(entry->second.begin(), base::without_byte_order_mark(text));
        } catch (const Error&) {
            // It is not the user's to read.
        }
        return entry->second;
    }

private:
    std::map<Path, std::vector<Passage>> files_;
    std::uintmax_t bytes_left_ = most_bytes_read;
};

/// Where to look, the likeliest first.
struct Candidates {
    Paths on_stack;
    Paths named;    ///< By a literal in the user's own files on the stack, or on the command line.
    Paths folders;  ///< Of those files and of the program, its working directory, and any that are named.

    void add_name(const Path& name, const Paths& within) {
        if (name.native().size() > longest_file_name) return;
        for (const Path& folder : within) {
            std::error_code missing;
            const Path path = std::filesystem::canonical(folder / name, missing);
            if (!missing) (std::filesystem::is_directory(path, missing) ? folders : named).insert(path);
        }
    }

    [[nodiscard]] Paths nearby() const {
        Paths files;
        for (const Path& folder : folders) {
            std::error_code error;
            std::filesystem::directory_iterator entry(folder, error);
            for (std::size_t seen = 0; entry != end(entry) && seen < most_folder_entries;
                 entry.increment(error), ++seen) {
                if (may_hold_kernels(entry->path())) files.insert(entry->path());
            }
        }
        return files;
    }
};

Candidates candidates_for(std::span<const GivenSource> sources, PassageCache& passages) {
    Candidates candidates;
    for (const GivenSource& source : sources) {
        const Path working = source.working_directory;
        for (const Frame& frame : source.given.stack) {
            if (!frame.file.empty()) candidates.on_stack.insert((working / frame.file).lexically_normal());
        }
        Paths folders{working};
        Paths own_files;
        for (const Frame& frame : source.given.own_frames()) {
            if (!frame.module.empty()) folders.insert(Path(frame.module).parent_path());
            if (frame.file.empty()) continue;
            own_files.insert((working / frame.file).lexically_normal());
            folders.insert((working / frame.file).lexically_normal().parent_path());
        }
        candidates.folders.insert(folders.begin(), folders.end());
        for (const std::string& argument : source.arguments) candidates.add_name(argument, {working});
        for (const Path& file : own_files) {
            for (const Passage& literal : passages.in(file)) candidates.add_name(literal.letters(), folders);
        }
    }
    return candidates;
}

/// A line in the letters of its program.
struct Sought {
    std::string_view program;
    std::size_t start = 0;
    std::size_t length = 0;
};

/// The longest passages that hold the line where the program has it.
struct Matches {
    void consider(const Sought& sought, const Passage& passage, const Path& file) {
        const std::string& letters = passage.letters();
        if (letters.size() < std::max(length, std::min(fewest_letters, sought.program.size()))) return;
        const std::string_view line = sought.program.substr(sought.start, sought.length);
        for (std::size_t at = letters.find(line); at <= sought.start; at = letters.find(line, at + 1)) {
            if (!sought.program.substr(sought.start - at).starts_with(letters)) continue;
            if (letters.size() > std::exchange(length, letters.size())) places.clear();
            places.emplace_back(file, passage.line_of(at));
        }
    }

    /// A build often copies a kernel's file, which leaves its name and its lines as they were.
    [[nodiscard]] bool agree() const {
        return std::ranges::all_of(places, [&](const auto& place) {
            return place.first.filename() == places[0].first.filename() && place.second == places[0].second;
        });
    }

    std::size_t length = 0;
    std::vector<std::pair<Path, int>> places;
};

void find_origins(std::span<const GivenSource> sources, const std::vector<channel::SourceLine*>& lines,
                  PassageCache& passages) {
    const std::string_view text = sources.front().text;
    const Passage program(text);
    const Candidates candidates = candidates_for(sources, passages);
    const Paths nearby = candidates.nearby();
    for (channel::SourceLine* line : lines) {
        const std::string_view rest = text.substr(std::min(line->offset, text.size()));
        const std::string_view quoted = rest.substr(0, std::min(line->text.size(), rest.find('\n')));
        const Sought sought{program.letters(), program.letters().size() - count_letters(rest),
                            count_letters(quoted)};
        if (sought.length == 0) continue;
        for (const Paths* files : {&candidates.on_stack, &candidates.named, &nearby}) {
            Matches matches;
            for (const Path& file : *files) {
                for (const Passage& passage : passages.in(file)) matches.consider(sought, passage, file);
            }
            if (matches.places.empty()) continue;
            if (matches.agree()) std::tie(line->origin_file, line->origin_line) = matches.places[0];
            break;
        }
    }
}

}  // namespace

void add_origins(const Report& report, std::span<channel::SourceLine* const> lines) {
    std::map<std::uint64_t, std::vector<channel::SourceLine*>> by_source;
    for (channel::SourceLine* line : lines) by_source[line->source].push_back(line);
    PassageCache passages;
    for (const auto& [checksum, own_lines] : by_source) {
        if (const auto found = report.sources.find(checksum); found != report.sources.end())
            find_origins(found->second, own_lines, passages);
    }
}

void add_origins(Report& report) {
    std::vector<channel::SourceLine*> lines;
    for (std::vector<Site>* sites : {&report.findings, &report.notes}) {
        for (Site& site : *sites) lines.insert(lines.end(), {&site.finding.line, &site.finding.other_line});
    }
    add_origins(report, lines);
}

}  // namespace clarion::report
