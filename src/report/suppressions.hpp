#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/report.hpp"

namespace clarion::report {

/// One line of a suppression file. Its fields are shell wildcards, and an empty one asks for nothing.
struct Suppression {
    std::string origin;  ///< "FILE:LINE"
    std::string kind;
    std::string kernel;
    std::string file;
    std::string line;
};

/// Reads the format of docs/formats.md. Throws a std::runtime_error that names the first bad line, such as
/// one that matches none of the `kinds`.
std::vector<Suppression> parse_suppressions(std::string_view text, std::string_view file_name,
                                            const std::vector<std::string>& kinds);

/// Moves the findings that a rule matches to `suppressed`, drops such notes, and lists the unused rules.
void suppress(Report& report, const std::vector<Suppression>& rules);

}  // namespace clarion::report
