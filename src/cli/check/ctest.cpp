#include "cli/check/ctest.hpp"

#include <sys/prctl.h>

#include <csignal>
#include <cstdlib>

#include "cli/common/console.hpp"

namespace clarion::cli {

int check_for_ctest(session::CheckRequest request) {
    // CTest looks in the working directory before the PATH.
    std::string& program = request.command.front();
    if (program.find('/') == std::string::npos && std::filesystem::is_regular_file(program))
        program.insert(0, "./");

    const report::Report report = session::check(request);
    const bool is_clean = report.findings.empty() && report.failures.empty();
    const bool is_whole = report.saw_opencl && report.launches_unchecked + report.calls_unchecked == 0;
    if (!is_clean || !is_whole) print_painted(to_text(report, wants_colour()));
    if (!is_clean) end_by_signal(SIGABRT);
    if (report.program_signal != 0) end_by_signal(report.program_signal);
    return report.program_status;
}

void end_by_signal(int signal) {
    prctl(PR_SET_DUMPABLE, 0);
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    std::abort();  // The signal was blocked.
}

}  // namespace clarion::cli
