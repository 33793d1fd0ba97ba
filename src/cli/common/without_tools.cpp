// In place of launch_tools.cpp, on other systems.

#include <fmt/core.h>

#include "cli/common/launch_tools.hpp"

namespace clarion::cli {

namespace {

class NoTools final : public LaunchTools {
public:
    [[nodiscard]] std::vector<Option> options() override {
        std::vector<Option> all;
        for (const char* name : {"--check", "--all", "--numeric", "--races", "--uninit", "--lines"})
            all.push_back({name, "", "Needs Linux",
                           [name](const std::string&) { throw Error(fmt::format("{} needs Linux", name)); }});
        return all;
    }

    void check(bool /*is_tuned*/) override {}
    [[nodiscard]] std::optional<int> run_under_tool() override { return std::nullopt; }
    [[nodiscard]] bool is_under_checker() const override { return false; }
    [[nodiscard]] bool counts_lines() const override { return false; }
    [[nodiscard]] bool has_check(const std::string& /*flag*/) const override { return false; }
};

}  // namespace

std::unique_ptr<LaunchTools> LaunchTools::make() {
    return std::make_unique<NoTools>();
}

std::string_view check_advice() {
    return "add --check on Linux";
}

}  // namespace clarion::cli
