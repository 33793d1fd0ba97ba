#pragma once

// Runs the kernels of a file through runner.cpp, under the checker.

#include <clarion/device.hpp>

#include <map>
#include <regex>

#include "check/support/checked_run.hpp"

namespace clarion::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using Words = std::vector<std::string>;

inline Words runner(Words arguments) {
    arguments.insert(arguments.begin(), built_program("check_kernel_runner"));
    return arguments;
}

inline std::string kernel_case(const std::string& name) {
    return case_file("check-kernels") / name;
}

inline testing::Matcher<Reported> kernel_finding(const std::string& kind, int line,
                                                 const testing::Matcher<std::uint64_t>& count,
                                                 const std::string& words) {
    return AllOf(Field("line", &Reported::line, line), Field("kind", &Reported::kind, kind),
                 Field("count", &Reported::count, count),
                 Field("message", &Reported::message, HasSubstr(words)));
}

/// PoCL runs a group's work-items one after another. Elsewhere two accesses at the same moment may each see
/// the other.
inline bool is_serial() {
    return default_device().platform_name == "Portable Computing Language";
}

/// `31` is exact and `*` is any. `31+` is exact on a serial device, and a lower bound elsewhere.
inline testing::Matcher<std::uint64_t> marked_count(const std::string& text) {
    if (text == "*") return testing::_;
    if (text.ends_with('+') && !is_serial()) return testing::Ge(std::stoul(text));
    return std::stoul(text);
}

/// Every `//! KIND COUNT WORDS` of the file must be found on its line, and nothing else. The kind
/// `same-value` is the note on a race.
inline void expect_marked_findings(const std::string& file, const CheckedRun& run) {
    std::map<int, std::vector<Reported>> found;
    for (const Reported& reported : run.findings) found[reported.line].push_back(reported);
    for (const Reported& note : run.notes) {
        if (note.kind == "data-race") found[note.line].emplace_back(note).kind = "same-value";
    }
    const std::regex mark(R"(//! (\S+) (\d+\+?|\*) (.*?)(?= //!|$))");
    // Such a race may be told from both sides.
    const std::regex open_race(R"(^[^!]*//! data-race (\d+\+|\*) [^!]*$)");
    std::istringstream lines(read_text(file));
    int number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
        std::vector<testing::Matcher<Reported>> marked;
        for (std::sregex_iterator at(line.begin(), line.end(), mark), end; at != end; ++at) {
            marked.push_back(kernel_finding((*at)[1], number, marked_count((*at)[2]), (*at)[3]));
        }
        if (!is_serial() && std::regex_search(line, open_race)) {
            EXPECT_THAT(found[number], testing::IsSupersetOf(marked)) << line;
            EXPECT_THAT(found[number],
                        testing::Each(Field(&Reported::kind, testing::AnyOf("data-race", "same-value"))));
        } else {
            EXPECT_THAT(found[number], testing::UnorderedElementsAreArray(marked)) << line;
        }
    }
    EXPECT_THAT(found[0], IsEmpty());
    EXPECT_EQ(run.program_status, 0) << run.err;
    EXPECT_THAT(run.unchecked_reasons, IsEmpty());
}

/// `options` go to the checker.
inline void expect_as_unchecked(const Words& arguments, const Words& options = {}) {
    const Outcome plain = run_process(runner(arguments));
    ASSERT_EQ(plain.status, 0) << plain.err;
    const CheckedRun checked = run_checked(runner(arguments), {}, options);
    EXPECT_EQ(checked.status, 0) << checked.err;
    EXPECT_THAT(checked.unchecked_reasons, IsEmpty());
    EXPECT_EQ(checked.out, plain.out);
}

}  // namespace clarion::test
