#pragma once

#include <filesystem>
#include <sstream>
#include <string>
#include <vector>

#include "support/process.hpp"
#include "support/support.hpp"

namespace clarion::test {

using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

inline Outcome run_clarion(const Words& arguments, const Words& environment = {}) {
    return run_process(Words{built_program("clarion")} + arguments, environment);
}

/// Runs a POSIX shell script in which "$0" is the command and "$1"... are the arguments.
inline Outcome run_script(const std::string& script, const Words& arguments = {}) {
    return run_process(Words{"sh", "-c", script, built_program("clarion")} + arguments);
}

inline Words split_at(const std::string& text, char separator) {
    Words parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
}

/// The rows of a tab- or comma-separated file without quotes, its header first.
inline std::vector<Words> rows_of(const std::string& text, char separator) {
    std::vector<Words> rows;
    for (const std::string& line : split_at(text, '\n')) rows.push_back(split_at(line, separator));
    return rows;
}

inline Words files_in(const TempDir& folder) {
    Words names;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
        names.push_back(entry.path().filename().string());
    }
    return names;
}

/// Expects the command, given an existing output, to fail with one message and to leave the folder as it was.
inline void expect_refusal(const Words& arguments, const std::string& output_name, int status,
                           const testing::Matcher<std::string>& message) {
    SCOPED_TRACE(testing::PrintToString(arguments));
    const TempDir folder;
    const auto output = folder.write(output_name, "earlier result");
    const Outcome outcome = run_clarion(arguments + Words{"-o", output.string()});
    EXPECT_EQ(outcome.status, status);
    EXPECT_THAT(outcome.err, testing::StartsWith("clarion: "));
    EXPECT_THAT(outcome.err, message);
    EXPECT_EQ(outcome.out, "");
    EXPECT_TRUE(read_text(output) == "earlier result");
    EXPECT_THAT(files_in(folder), testing::ElementsAre(output_name));
}

}  // namespace clarion::test
