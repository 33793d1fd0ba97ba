// `clarion capture`: chooses the launches to take, and leaves the others to the driver.

#include <fmt/core.h>

#include "channel/environment.hpp"
#include "channel/journal.hpp"
#include "instrumented/launch.hpp"
#include "instrumented/tool.hpp"
#include "intercept/self_tests.hpp"
#include "tools/capture/backlog.hpp"
#include "tools/capture/fresh_memory.hpp"
#include "tools/capture/take.hpp"
#include "tools/capture/turn.hpp"

namespace clarion::tools::capture {

using namespace intercept;

namespace {

using Counter = std::atomic<std::uint64_t>;

/// The state of a kernel.
struct Choice {
    Choice(const Kernel& kernel, cl_device_id device, const instrumented::KernelFilter& filter)
        : is_wanted(!filter || filter(kernel.name)) {
        if (!is_wanted) return;
        // A library may build many kernels of one name, each with other macros.
        was_taken = channel::journal::shared_counter(
            fmt::format("{} {}", kernel.name, sources_of(*kernel.code, device)->identity));
    }

    bool is_wanted;
    Counter* was_taken = nullptr;
};

bool changes_memory(const Command& command) {
    return command.launch || command.type == CommandType::unmap ||
           std::ranges::any_of(command.uses, &MemoryUse::writes);
}

bool has_work(const Call& call) {
    const intercept::Launch& launch = *call.command->launch;
    return instrumented::is_well_formed(call) &&
           std::count(launch.global, launch.global + launch.dimensions, 0) == 0;
}

class Capturer final : public Tool {
public:
    Capturer() {
        for (const std::string& word : base::split(base::environment(channel::variable::launches), " "))
            range_.push_back(base::whole_text_as<std::uint64_t>(word).value_or(0));
    }

private:
    void before_call(Call& call) override {
        if (call.function.api == Api::clReleaseCommandQueue) call.state<Pass>();
    }

    void before_command(Call& call, const Command& command) override {
        if (command.launch && self_test_depth == 0 && has_work(call)) {
            const Kernel& kernel = *command.launch->kernel;
            const Choice& choice = kernel.state<Choice>(kernel, command.queue->device, filter_);
            if (is_due(choice, command.launch->number)) return take_or_name(call, choice);
        }
        if (changes_memory(command)) call.state<Pass>();
    }

    /// A launch without a number is due, so that it is named.
    [[nodiscard]] bool is_due(const Choice& choice, std::uint64_t number) const {
        if (!choice.is_wanted) return false;
        if (number == 0 || choice.was_taken == nullptr) return true;
        if (!range_.empty()) return number >= range_.front() && number <= range_.back();
        return *choice.was_taken == 0 && choice.was_taken->exchange(1) == 0;
    }

    static void take_or_name(Call& call, const Choice& choice) {
        const Kernel& kernel = *call.command->launch->kernel;
        try {
            if (call.command->launch->number == 0 || choice.was_taken == nullptr)
                throw std::runtime_error("the journal is full");
            take(call, sources_of(*kernel.code, call.command->queue->device));
        } catch (const std::exception& error) {
            if (call.forward()) channel::journal::count_unchecked_launch(kernel.name, error.what());
        }
        // What the driver refuses is no launch.
        if (call.status != CL_SUCCESS && choice.was_taken != nullptr) *choice.was_taken = 0;
    }

    void command_queued(Call& call, const Command& command) override {
        if (command.launch) disguise_event(call);
        if (command.type == CommandType::native_kernel && !filter_)
            unseen_launch("", "it is a native kernel, which runs the host's code");
    }

    void unseen_launch(std::string_view kernel, std::string_view how) override {
        if (!filter_ || kernel.empty() || filter_(kernel))
            channel::journal::count_unchecked_launch(kernel, how);
    }

    [[nodiscard]] bool needs_recorded_commands() const override { return true; }

    void host_waited() override { backlog::collect(); }

    void event_reached(Event& /*event*/, cl_int /*status*/) override { backlog::collect(); }

    const instrumented::KernelFilter filter_ = instrumented::kernel_filter();
    std::vector<std::uint64_t>
        range_;  ///< The first and the last number. Empty for each kernel's first launch.
};

}  // namespace

void add_to(Tools& tools) {
    tools.push_back(make_source_keeper());
    tools.push_back(make_memory_clearer());
    tools.push_back(std::make_unique<Capturer>());
}

}  // namespace clarion::tools::capture
