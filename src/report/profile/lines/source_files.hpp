#pragma once

#include <map>
#include <span>

#include "report/profile/lines.hpp"
#include "report/profile/lines/counts.hpp"
#include "report/report.hpp"

namespace clarion::report::profile {

/// As in Line.
struct FilePlace {
    std::size_t file = 0;
    int number = 0;
};

/// The texts that hold some lines, each under the name and the numbers that the user knows it by.
class SourceFiles {
public:
    /// The lines need their origins first.
    SourceFiles(std::span<const LineCounts> lines, const Report& journal);

    [[nodiscard]] const std::vector<SourceFile>& files() const { return files_; }
    [[nodiscard]] FilePlace place_of(const channel::SourceLine& line) const {
        return places_.at(key_of(line));
    }

private:
    using Key = std::tuple<std::uint64_t, std::size_t, std::string, int>;
    static Key key_of(const channel::SourceLine& line) {
        return {line.source, line.offset, line.file, line.number};
    }

    std::vector<SourceFile> files_;
    std::map<Key, FilePlace> places_;
};

/// "transpose.cl:20", or "line 20" where the file has no name.
std::string line_label(std::string_view file, int number);
std::string line_label(const channel::SourceLine& line);

/// Without their line breaks.
std::vector<std::string_view> lines_of(std::string_view text);

}  // namespace clarion::report::profile
