#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "support/process.hpp"
#include "support/support.hpp"

namespace clarion::test {

/// A place in the host program. What the JSON gives as null is empty or 0, here and below.
struct ReportedPlace {
    std::string role;
    std::string file;
    int line = 0;
    std::string function;
    std::string module;
};

/// A finding or a note.
struct Reported {
    std::string kind;
    std::string title;
    std::string kernel;
    std::string file;
    int line = 0;
    std::string source;
    std::uint64_t count = 0;
    std::string message;
    std::string log;
    std::vector<ReportedPlace> places;
};

struct CheckedRun : Outcome {
    std::vector<Reported> findings;  ///< A site each, with those of one cause taken apart again.
    std::vector<Reported> notes;
    std::vector<Reported> suppressed;
    std::uint64_t launches_checked = 0;
    std::uint64_t launches_unchecked = 0;
    std::vector<std::string> unchecked_reasons;
    int program_status = 0;
    std::string json;  ///< Empty where the command refused to start the program.
};

/// Runs a command under this build's `clarion check`. `environment` is as for run_process(), and `options` go
/// to the checker.
CheckedRun run_checked(const std::vector<std::string>& command,
                       const std::vector<std::string>& environment = {},
                       const std::vector<std::string>& options = {});

std::ostream& operator<<(std::ostream& stream, const ReportedPlace& place);
std::ostream& operator<<(std::ostream& stream, const Reported& reported);

}  // namespace clarion::test
