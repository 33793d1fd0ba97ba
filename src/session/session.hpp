#pragma once

#include <functional>

#include "report/journal_file.hpp"
#include "report/report.hpp"
#include "session/environment.hpp"
#include "session/supervisor.hpp"

namespace clarion::session {

struct Request {
    std::vector<std::string> command;
    std::string tool;  ///< A row of src/tools/CMakeLists.txt.

    /// Gives the tool's own variables. The folder lasts for the run.
    std::function<Variables(const std::filesystem::path& run_folder)> variables;
    std::function<void()> starting;  ///< Is called just before the program starts.
    report::EventReader read_event;  ///< Gets what the tool has logged, once the program has ended.
    Tell tell;
};

struct Results {
    Ending ending;
    report::Report journal;  ///< Its frames have no files and lines yet.
};

/// Runs a program, and its children, with the layer and one tool in them. Throws an Error if it cannot start.
/// Call no OpenCL before it: the CUDA toolkit's loader would cut OCL_ICD_FILENAMES short for the program.
Results run_under(const Request& request);

/// What to try where no OpenCL call was seen.
std::string hint_for_unseen_calls();

}  // namespace clarion::session
