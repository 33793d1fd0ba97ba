#include <fmt/core.h>
#include <clarion/profiler.hpp>

#include <algorithm>

#include "base/text.hpp"
#include "cli/common/command.hpp"
#include "cli/common/console.hpp"
#include "session/session.hpp"
#include "tools/profile/events.hpp"

namespace clarion::cli {

namespace {

class Profile final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"Run any OpenCL program and give the time of each kernel and transfer",
                {"clarion profile -- ./app"}};
    }

    [[nodiscard]] std::vector<Option> options() override { return {program_option(program_)}; }

    void run() override {
        if (program_.empty()) throw UsageError("name a program to profile, as in 'clarion profile -- ./app'");
        const auto [ending, journal] =
            session::run_under({.command = program_,
                                .tool = "profile",
                                .read_event = [this](const channel::LoggedEvent& event) { read(event); },
                                .tell = tell});
        exit_status = ending.status();
        if (journal.saw_opencl) {
            print_aside(profile_table(timings_));
        } else {
            tell("no OpenCL call was seen. " + session::hint_for_unseen_calls());
        }
        if (queued_ > timings_.size()) {
            tell(fmt::format("the table lacks {} that failed, had not ended, or went through an extension",
                             base::count_of(queued_ - timings_.size(), "command")));
        }
        if (journal.calls_unchecked > 0)
            tell(fmt::format("{} could not be followed",
                             base::count_of(journal.calls_unchecked, "OpenCL call")));
        if (ending.left_children)
            tell("the program left processes running, and what they do from now is not timed");
        std::ranges::for_each(journal.failures, tell);
        std::ranges::for_each(journal.warnings, tell);
    }

private:
    void read(const channel::LoggedEvent& event) {
        if (event.as<tools::profile::Queued>()) ++queued_;
        const auto timed = event.as<tools::profile::Timed>();
        if (!timed) return;
        const std::size_t end_of_name = event.text.find('\n');
        Timing& timing = timings_.emplace_back();
        timing.kind = timed->is_kernel ? Timing::Kind::kernel : Timing::Kind::transfer;
        timing.name = event.text.substr(0, end_of_name);
        timing.device = event.text.substr(end_of_name + 1);
        timing.bytes = timed->bytes;
        timing.duration = std::chrono::nanoseconds(timed->nanoseconds);
    }

    std::vector<std::string> program_;
    std::vector<Timing> timings_;
    std::size_t queued_ = 0;
};

}  // namespace

std::unique_ptr<Command> profile_command() {
    return std::make_unique<Profile>();
}

}  // namespace clarion::cli
