#pragma once

#include <nlohmann/json.hpp>

#include "support/process.hpp"
#include "support/support.hpp"

namespace clarion::test {

struct ProfiledRun : Outcome {
    nlohmann::json report;

    /// The sum of a key over the host lines that queue each kernel or transfer.
    [[nodiscard]] std::map<std::string, double> by_command(const std::string& key) const {
        std::map<std::string, double> sums;
        for (const auto& line : report["host_lines"]) {
            if (!line["command"].is_null()) sums[line["command"]] += line[key].get<double>();
        }
        return sums;
    }
};

inline ProfiledRun profiled(std::vector<std::string> command,
                            const std::vector<std::string>& environment = {}) {
    const TempDir folder;
    command.insert(command.begin(),
                   {built_program("clarion"), "profile", "--json", folder / "report.json", "--"});
    ProfiledRun run{run_process(command, environment), {}};
    run.report = nlohmann::json::parse(read_text(folder / "report.json"));
    return run;
}

inline std::string profile_subject() {
    return built_program("profile_subject");
}

}  // namespace clarion::test
