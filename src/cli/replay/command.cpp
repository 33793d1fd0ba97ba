#include "cli/common/command.hpp"

#include <fmt/core.h>

#include "base/inert_text.hpp"
#include "cli/common/console.hpp"
#include "cli/replay/listing.hpp"
#include "cli/replay/replayer.hpp"

namespace clarion::cli {

namespace {

class ReplayCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"Run a capture's launches again, and compare the results",
                {"clarion replay saved --list", "clarion replay saved --launch 1 --ulps 4",
                 "clarion replay saved --launch 1 --repeat 20"},
                "The exit status is 0 if every result matches the recorded one, 1 if not, and 66 on a "
                "finding.\n"};
    }

    [[nodiscard]] std::vector<Option> options() override {
        std::vector<Option> all = request_.options();
        all.push_back(
            flag("--list", "Only list the launches; with --launch, their files and arguments", lists_));
        all.push_back(
            flag("--show-source", "Only print a launch's source, to edit for --source", shows_source_));
        for (Option& option : launching_.options()) all.push_back(std::move(option));
        all.push_back(compute_.device_option());
        return all;
    }

    void run() override {
        launching_.check();
        request_.open();
        if (shows_source_) return show_source();
        if (lists_) return list();
        if (const std::optional<int> status = launching_.tools->run_under_tool()) {
            exit_status = *status;
            return;
        }
        warn_of_omissions();
        if (request_.chosen().empty()) throw Error("the capture holds no launch");
        Replayer replayer(request_, launching_, compute_);
        launching_.tuning.is_wanted() ? replayer.tune_all() : replayer.compare_all();
    }

private:
    void warn_of_omissions() const {
        for (const std::string& omission : request_.folder().manifest().omissions)
            tell("warning: the capture is not whole: " + base::inert(omission));
    }

    void list() const {
        warn_of_omissions();
        if (!request_.names_launches()) return print(launch_table(request_.folder().manifest()));
        for (const std::size_t index : request_.chosen()) print(launch_details(request_.folder(), index));
    }

    void show_source() const {
        if (request_.chosen().size() != 1)
            throw UsageError("--show-source needs one launch; choose with --launch");
        print(request_.source_of(request_.chosen().front()));
    }

    ReplayRequest request_;
    bool lists_ = false;
    bool shows_source_ = false;
    LaunchOptions launching_;
    ComputeOptions compute_;
};

}  // namespace

std::unique_ptr<Command> replay_command() {
    return std::make_unique<ReplayCommand>();
}

}  // namespace clarion::cli
