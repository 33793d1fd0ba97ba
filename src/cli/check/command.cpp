#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <thread>

#include "base/installation.hpp"
#include "base/text.hpp"
#include "checks/registry.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/output_file.hpp"
#include "report/debug_info.hpp"
#include "report/journal_file.hpp"
#include "report/suppressions.hpp"
#include "session/environment.hpp"
#include "session/supervisor.hpp"

namespace clarion::cli {

namespace {

using namespace session;

constexpr std::size_t max_suppression_file_size = std::size_t{16} << 20;

const std::vector<std::string> kinds{
    "out-of-bounds", "misaligned",    "read-only-write", "arg-size",          "arg-type",       "arg-unset",
    "launch-size",   "launch-dims",   "build-failed",    "released-object",   "transfer-range", "api-error",
    "leak",          "uninitialized", "data-race",       "barrier-divergence"};

bool wants_colour() {
    return isatty(STDERR_FILENO) == 1 && base::environment("NO_COLOR").empty() &&
           base::environment("TERM") != "dumb";
}

void add_ending(report::Report& report, const Ending& ending, bool allows_unchecked) {
    report.program_status = ending.status();
    if (ending.signal != 0) {
        report.warnings.push_back(
            fmt::format("the program was ended by signal {} ({})", ending.signal, strsignal(ending.signal)));
    } else if (ending.exit_code != 0) {
        report.warnings.push_back(fmt::format("the program exited with status {}", ending.exit_code));
    }
    if (ending.left_children) {
        const std::string left =
            "the program left processes running, and what they do from now is not checked";
        if (allows_unchecked) {
            report.warnings.push_back(left);
        } else {
            report.failures.push_back(left + "; --allow-unchecked accepts that");
        }
    }
}

/// Silence must not pass for a clean result.
void add_blind_spots(report::Report& report, bool allows_unchecked) {
    if (!has_rewriter()) {
        report.warnings.emplace_back(
            "checks inside kernels need Clang, and Clarion was built without it; install libclang-N-dev, "
            "libclang-cppN-dev and llvm-N-dev for an N from 16 to 22, and configure with "
            "-DCLARION_WITH_CLANG=ON");
    }
    if (!report.saw_opencl) {
        report.failures.push_back(fmt::format(
            "no OpenCL call was seen, so nothing was checked. If the program makes some, it may clear its "
            "environment, or pick a loader that ignores layers through an RPATH or its own LD_LIBRARY_PATH: "
            "link it with -Wl,--enable-new-dtags, or set LD_PRELOAD={}",
            front_file().string()));
    } else if (!allows_unchecked && (report.launches_unchecked > 0 || report.calls_unchecked > 0)) {
        report.failures.emplace_back(
            "not everything was checked, so the run does not count as clean; --allow-unchecked accepts that");
    }
}

/// It must not call OpenCL: the CUDA toolkit's loader would cut OCL_ICD_FILENAMES short for the program.
class Check : public Command {
public:
    Check(CheckSettings settings, bool notes_leftovers)
        : settings_(std::move(settings)), notes_leftovers_(notes_leftovers) {}

    [[nodiscard]] std::string name() const override { return "check"; }
    [[nodiscard]] std::string summary() const override {
        return "Run any OpenCL program and report its faults, in kernels and on the host";
    }
    [[nodiscard]] std::vector<std::string> examples() const override {
        return {"clarion check --json report.json -- ./app", "clarion check --races --uninit -- ./app"};
    }

    [[nodiscard]] std::vector<Option> options() override {
        std::vector<Option> all = check_options(settings_);
        all.insert(
            all.end(),
            {
                {"--json", "FILE", "Also write the report as JSON", text_into(json_path_)},
                {.names = "--suppress",
                 .value = "FILE",
                 .help = "Leave out the findings that this file's rules match; may be repeated",
                 .read =
                     [this](const std::string& text) { text_into(suppression_files_.emplace_back())(text); },
                 .repeated = true},
                {"--dump", "FOLDER", "Keep each instrumented program there, as the driver gets it",
                 text_into(settings_.checks.dump_folder)},
                {.names = "program",
                 .value = "PROGRAM [ARG...]",
                 .help = "The program to run, after --",
                 .read = [this](const std::string& word) { program_.push_back(word); },
                 .takes_the_rest = true},
            });
        return all;
    }

    void run() override {
        if (program_.empty()) throw UsageError("name a program to check, as in 'clarion check -- ./app'");
        const std::vector<report::Suppression> rules = read_rules();
        std::optional<OutputFile> json;
        if (json_path_) {
            refuse_json_over_an_input();
            json.emplace(*json_path_);
        }

        report::Report report = run_program();
        report::add_debug_info(report, base::parts_folder() / "check_lines");
        report::suppress(report, rules);
        if (!notes_leftovers_)
            std::erase_if(report.notes, [](const report::Site& note) { return note.finding.kind == "leak"; });
        for (auto* sites : {&report.findings, &report.notes, &report.suppressed})
            report::merge_same_sites(*sites);
        if (json) write_json(report, *json);
        print_painted(report::to_text(report, wants_colour()));
        status_ = report.exit_status();
    }

    [[nodiscard]] int exit_status() const override { return status_; }

private:
    [[nodiscard]] std::vector<report::Suppression> read_rules() const {
        std::vector<report::Suppression> rules;
        for (const std::string& file : suppression_files_) {
            const auto more =
                report::parse_suppressions(base::read_file(file, max_suppression_file_size), file, kinds);
            rules.insert(rules.end(), more.begin(), more.end());
        }
        return rules;
    }

    void refuse_json_over_an_input() const {
        std::vector<std::string> inputs = suppression_files_;
        inputs.push_back(program_.front());
        for (const std::string& input : inputs) {
            if (would_replace(*json_path_, input))
                throw UsageError(fmt::format("--json would replace '{}'", input));
        }
    }

    [[nodiscard]] report::Report run_program() const {
        Supervisor supervisor;
        const RunFolder folder;
        const report::JournalFile journal(folder.path());
        const Ending ending = supervisor.run(program_, checking_environment(folder, settings_.checks),
                                             [&journal] { return journal.is_in_use(); });
        // Some sandboxes drop a process's lock a moment after it was reaped.
        for (int attempt = 0; attempt < 100 && journal.is_in_use(); ++attempt)
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        report::Report report = journal.read();
        if (journal.is_in_use())
            report.failures.emplace_back("a process was still using OpenCL when the run ended");
        add_ending(report, ending, settings_.allows_unchecked);
        if (report.failures.empty()) add_blind_spots(report, settings_.allows_unchecked);
        return report;
    }

    /// A failure here must not cost the text, or the status that findings give.
    static void write_json(report::Report& report, OutputFile& file) {
        try {
            file.write(report::to_json(report));
            file.commit();
        } catch (const Error& error) {
            report.failures.emplace_back(error.what());
        }
    }

    std::optional<std::filesystem::path> json_path_;
    std::vector<std::string> suppression_files_;
    std::vector<std::string> program_;
    CheckSettings settings_;
    bool notes_leftovers_;
    int status_ = 0;
};

}  // namespace

std::unique_ptr<Command> check_command() {
    return std::make_unique<Check>(CheckSettings{}, true);
}

std::unique_ptr<Command> kernel_check_command(CheckSettings settings) {
    return std::make_unique<Check>(std::move(settings), false);
}

std::vector<Option> check_options(CheckSettings& settings) {
    std::vector<Option> options;
    for (const checks::Row& check : checks::rows) {
        const std::string name(check.name);
        if (check.flag_help.empty()) continue;
        options.push_back({"--" + name, "", std::string(check.flag_help),
                           [&settings, name](const std::string&) { settings.checks.flags.insert(name); }});
    }
    std::ranges::sort(options, {}, &Option::names);
    options.push_back(flag("--allow-unchecked", "Do not fail because a launch or a check was left out",
                           settings.allows_unchecked));
    return options;
}

}  // namespace clarion::cli
