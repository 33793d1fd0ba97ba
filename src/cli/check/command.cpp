#include <fmt/core.h>

#include <csignal>
#include <optional>

#include "cli/check/ctest.hpp"
#include "cli/common/checking.hpp"
#include "cli/common/command.hpp"
#include "cli/common/console.hpp"
#include "cli/common/line_options.hpp"

namespace clarion::cli {

namespace {

class Check : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"Run any OpenCL program and report its bugs, in kernels and on the host",
                {"clarion check --json report.json -- ./app", "clarion check --all -- ./app"}};
    }

    [[nodiscard]] std::vector<Option> options() override {
        std::vector<Option> all = check_options(request_);
        all.insert(
            all.end(),
            {
                flag("--allow-empty",
                     "Do not fail because there was no OpenCL call, or no launch for --kernel",
                     request_.allows_empty),
                kernel_option("Look only inside the kernels of this name; may be repeated", request_.kernels),
                file_option("--sarif", "Also write the report as SARIF, for code scanning",
                            text_into(sarif_path_)),
                file_option("--json", "Also write the report as JSON", text_into(json_path_)),
                repeatable(file_option("--suppress",
                                       "Leave out the findings that this file's rules match; may be repeated",
                                       each_into(suppression_files_))),
                folder_option("--dump", "Keep each instrumented program there, as the driver gets it",
                              text_into(request_.dump_folder)),
                flag("--ctest",
                     "Abort unless the run is clean, and be silent if it is; for clarion_check_tests()",
                     is_for_ctest_),
                program_option(request_.command),
            });
        return all;
    }

    void run() override {
        try {
            check();
        } catch (const std::exception& error) {
            if (!is_for_ctest_) throw;
            tell(error.what());
            end_by_signal(SIGABRT);
        }
    }

private:
    void check() {
        if (request_.command.empty())
            throw UsageError("name a program to check, as in 'clarion check -- ./app'");
        for (const std::string& file : suppression_files_)
            std::ranges::move(session::read_suppressions(file), std::back_inserter(request_.suppressions));
        if (is_for_ctest_) {
            if (json_path_ || sarif_path_)
                throw UsageError(
                    "each test would replace the file of --json or --sarif; for one report on all "
                    "tests, run 'clarion check --sarif FILE -- ctest' instead");
            exit_status = check_for_ctest(request_);
            return;
        }
        if (json_path_ && sarif_path_ && would_replace(*sarif_path_, *json_path_))
            throw UsageError("--json and --sarif name the same file");
        std::optional<OutputFile> json;
        std::optional<OutputFile> sarif;
        if (json_path_) json.emplace(checked_output("--json", *json_path_));
        if (sarif_path_) sarif.emplace(checked_output("--sarif", *sarif_path_));
        exit_status = check_and_report(request_, json ? &*json : nullptr, sarif ? &*sarif : nullptr);
    }

    /// Gives the output back, unless it would replace an input.
    [[nodiscard]] std::filesystem::path checked_output(std::string_view option,
                                                       const std::filesystem::path& output) const {
        std::vector<std::string> inputs = suppression_files_;
        inputs.push_back(request_.command.front());
        for (const std::string& input : inputs) {
            if (would_replace(output, input))
                throw UsageError(fmt::format("{} would replace '{}'", option, input));
        }
        return output;
    }

    std::optional<std::filesystem::path> json_path_;
    std::optional<std::filesystem::path> sarif_path_;
    std::vector<std::string> suppression_files_;
    bool is_for_ctest_ = false;
    session::CheckRequest request_{.suggests_capture = true};
};

}  // namespace

std::unique_ptr<Command> check_command() {
    return std::make_unique<Check>();
}

}  // namespace clarion::cli
