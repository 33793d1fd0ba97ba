// Finds a launch that uses an argument which another thread set over the launching thread's own. A setting
// that has been launched is spent, so threads may take turns with a kernel.

#include <fmt/core.h>

#include <mutex>

#include "checks/common/fault.hpp"
#include "intercept/mirror/parameters.hpp"
#include "intercept/tool.hpp"

namespace clarion::checks::shared_kernels {

using namespace intercept;

namespace {

/// Threads that have gone never come for theirs.
constexpr std::size_t most_lost_settings = 256;

struct Setting {
    std::uint64_t thread = 0;
    std::size_t value = 0;  ///< A hash.
    bool is_spent = true;
};

struct LostSetting {
    std::size_t argument = 0;
    Setting setting;
    channel::CallStack overwritten;
};

struct Settings {
    explicit Settings(const Kernel& kernel) : current(kernel.parameters.size()) {}

    std::mutex mutex;
    std::vector<Setting> current;
    std::vector<LostSetting> lost;
};

/// Unlike a thread's id, it is never given to another.
std::uint64_t thread_number() {
    static constinit std::atomic<std::uint64_t> count = 0;
    thread_local const std::uint64_t number = ++count;
    return number;
}

std::size_t hash_of_value(const Call& call) {
    if (!call.has(Param::arg_size)) return call.get(Param::arg_value);
    const auto* bytes = call.get<const char*>(Param::arg_value);
    const std::size_t size = call.get(Param::arg_size);
    return bytes != nullptr ? std::hash<std::string_view>{}({bytes, size}) : size;
}

void note_setting(Call& call, const Kernel& kernel, std::size_t argument) {
    const Setting setting{thread_number(), hash_of_value(call), false};
    auto& settings = kernel.state<Settings>(kernel);
    const std::lock_guard lock(settings.mutex);
    std::erase_if(settings.lost, [&](const LostSetting& lost) {
        return lost.argument == argument && lost.setting.thread == setting.thread;
    });
    const Setting earlier = std::exchange(settings.current[argument], setting);
    if (earlier.is_spent || earlier.thread == setting.thread) return;
    if (settings.lost.size() == most_lost_settings) settings.lost.erase(settings.lost.begin());
    settings.lost.push_back({argument, earlier, call.stack()});
}

/// Gives the first of this thread's settings in whose place the launch has another value.
std::optional<LostSetting> note_launch(Settings& settings) {
    std::optional<LostSetting> first;
    const std::lock_guard lock(settings.mutex);
    for (Setting& setting : settings.current) setting.is_spent = true;
    std::erase_if(settings.lost, [&](const LostSetting& lost) {
        if (lost.setting.thread != thread_number()) return false;
        if (!first && lost.setting.value != settings.current[lost.argument].value) first = lost;
        return true;
    });
    return first;
}

class SharedKernelCheck final : public Tool {
    [[nodiscard]] bool follows_arguments() const override { return true; }

    void after_call(Call& call) override {
        if (call.status != CL_SUCCESS || !call.has(Param::arg_value) || parameter_set_by(call) == nullptr)
            return;
        note_setting(call, *call.object<Kernel>(Param::kernel), call.get(Param::arg_index));
    }

    void before_command(Call& call, const Command& command) override {
        auto* settings = command.launch ? command.launch->kernel->find_state<Settings>() : nullptr;
        const std::optional<LostSetting> lost = settings != nullptr ? note_launch(*settings) : std::nullopt;
        if (!lost) return;
        const Kernel& kernel = *command.launch->kernel;
        common::report_aside(
            call,
            {.kind = "shared-kernel",
             .title = "launch with another thread's argument",
             .cause = fmt::format("this thread set {}, but another set it to something else before the "
                                  "launch; give each thread a kernel object of its own, or hold a lock "
                                  "from the first clSetKernelArg through the launch",
                                  describe_parameter(kernel, lost->argument)),
             .places = {{"set by the other thread", lost->overwritten}, {"kernel created", kernel.created}}});
    }
};

}  // namespace

std::unique_ptr<Tool> make_tool() {
    return std::make_unique<SharedKernelCheck>();
}

}  // namespace clarion::checks::shared_kernels
