#include "session/session.hpp"

#include <fmt/core.h>
#include <clarion/error.hpp>

#include <cstring>
#include <thread>

#include "base/text.hpp"
#include "channel/environment.hpp"
#include "channel/parts.hpp"
#include "session/heartbeat.hpp"

namespace clarion::session {

namespace {

namespace fs = std::filesystem;

/// A private folder that lasts for one run.
class RunFolder {
public:
    RunFolder() {
        const std::string chosen = base::environment("TMPDIR");
        const fs::path parent = fs::absolute(chosen.empty() ? "/tmp" : chosen);
        std::string pattern = parent / "clarion-check-XXXXXX";
        if (mkdtemp(pattern.data()) == nullptr) {
            throw Error(fmt::format("cannot create a folder in '{}': {}; set TMPDIR to another",
                                    parent.string(), std::generic_category().message(errno)));
        }
        path_ = pattern;
    }

    RunFolder(const RunFolder&) = delete;
    RunFolder& operator=(const RunFolder&) = delete;
    ~RunFolder() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

    [[nodiscard]] const fs::path& path() const { return path_; }

private:
    fs::path path_;
};

}  // namespace

Results run_under(const Request& request) {
    Supervisor supervisor(request.tell);
    const RunFolder folder;
    const report::JournalFile journal(folder.path());
    Variables variables = request.variables ? request.variables(folder.path()) : Variables{};
    variables.insert(
        {{channel::variable::run_folder, folder.path()}, {channel::variable::tool, request.tool}});
    Heartbeat heartbeat(request.tell);
    const std::vector<std::string> environment = environment_with_layer(variables);
    if (request.starting) request.starting();
    const Ending ending = supervisor.run(
        request.command, environment, [&journal] { return journal.is_in_use(); },
        [&] { heartbeat.observe(journal.activities(), std::chrono::steady_clock::now()); });
    // Some sandboxes drop a process's lock a moment after it was reaped.
    for (int attempt = 0; attempt < 100 && journal.is_in_use(); ++attempt)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));

    report::Report report = journal.read(request.read_event);
    if (journal.is_in_use())
        report.failures.emplace_back("a process was still using OpenCL when the run ended");
    report.program_status = ending.status();
    if (ending.signal != 0) {
        report.warnings.push_back(
            fmt::format("the program was ended by signal {} ({})", ending.signal, strsignal(ending.signal)));
    } else if (ending.exit_code != 0) {
        report.warnings.push_back(fmt::format("the program exited with status {}", ending.exit_code));
    }
    return {ending, std::move(report)};
}

std::string hint_for_unseen_calls() {
    return "If the program makes some, it may clear its environment, or pick a loader that ignores layers "
           "through an "
           "RPATH or its own LD_LIBRARY_PATH: link it with -Wl,--enable-new-dtags, or set LD_PRELOAD=" +
           shim_file().replace_filename(channel::heap_name).string() + ":" + shim_file().string();
}

}  // namespace clarion::session
