#include "tools/profile/lines/counting.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "base/checksum.hpp"
#include "channel/clock.hpp"
#include "channel/environment.hpp"
#include "channel/event_log.hpp"
#include "instrumented/builder.hpp"
#include "instrumented/tool.hpp"
#include "kernels/log.hpp"
#include "kernels/log_layout.hpp"
#include "tools/profile/lines/patience.hpp"
#include "tools/profile/lines/rehearsal.hpp"
#include "tools/profile/lines/schedule.hpp"
#include "tools/profile/lines/sites.hpp"
#include "tools/profile/overhead.hpp"

namespace clarion::tools::profile {

namespace lines {

namespace {

using channel::lines::SampleId;
using intercept::Call;
using intercept::Command;
using intercept::driver;

instrumented::PluginSet logging() {
    return {{{plugin_name}, rewrite::Need::accesses | rewrite::Need::tables},
            {{.device_code = std::string(kernels::log_layout).append(kernels::log)}}};
}

Settings settings_of(const intercept::Launch& launch) {
    std::string text;
    Settings settings{.work_items = 1};
    for (cl_uint axis = 0; axis < launch.dimensions; ++axis) {
        settings.work_items *= static_cast<double>(launch.global[axis]);
        for (const std::size_t* sizes : {launch.global, launch.local, launch.offset})
            fmt::format_to(std::back_inserter(text), "{} ", sizes != nullptr ? sizes[axis] : 0);
    }
    for (const intercept::KernelArgument& argument : launch.arguments) {
        if (!argument.object) text += argument.bytes;
    }
    settings.hash = base::checksum(text);
    return settings;
}

/// No two are alike, even in different processes.
SampleId new_sample_id() {
    static std::atomic<std::uint64_t> made = 0;
    return base::checksum(fmt::format("{} {} {}", getpid(), ++made, channel::now()));
}

void log_counts(SampleId sample, const Tally& tally) {
    for (auto [line, counted] : tally.entries) {
        counted.sample = sample;
        counted.number = line.number;
        counted.source = line.source;
        counted.offset = line.offset;
        channel::event_log::append(counted, line.file + '\n' + line.text);
    }
}

/// Rehearses some launches, and says of each which rehearsal stands for it.
class LineCounter final : public instrumented::Builder {
public:
    explicit LineCounter(std::uint32_t lanes) : Builder(logging(), logging()), lanes_(lanes) {}

private:
    void program_built(Call& call, const intercept::Build& build, intercept::Code& code) override {
        const Overhead overhead;
        Builder::program_built(call, build, code);
    }

    void before_call(Call& call) override {
        std::optional<Overhead> overhead;
        if (call.function.api == intercept::Api::clCreateProgramWithBinary) overhead.emplace();
        Builder::before_call(call);
    }

    void before_command(Call& call, const Command& command) override {
        if (!is_to_count(call)) return;
        const Settings settings = settings_of(*command.launch);
        Schedule& schedule = schedule_for(command);
        const SampleId sample = new_sample_id();
        const auto corrections = settings.work_items > 0 ? schedule.take(settings, sample) : std::nullopt;
        if (!corrections) return;
        if (!take_sample(call, sample)) return schedule.note_failure(settings);
        for (const channel::lines::Launched& correction : *corrections)
            channel::event_log::append(correction);
    }

    void unseen_command() override { note_opaque_command(); }

    void command_queued(Call& call, const Command& command) override {
        if (command.type == intercept::CommandType::native_kernel ||
            command.type == intercept::CommandType::other)
            note_opaque_command();
        if (!is_to_count(call)) return;
        const Settings settings = settings_of(*command.launch);
        if (settings.work_items > 0) channel::event_log::append(schedule_for(command).stand_in_for(settings));
    }

    [[nodiscard]] bool is_to_count(const Call& call) const {
        const std::optional<intercept::Launch>& launch = call.command->launch;
        return launch && instrumented::is_well_formed(call) &&
               (!is_wanted_ || is_wanted_(launch->kernel->name));
    }

    /// A program that is built again and again keeps its schedules.
    Schedule& schedule_for(const Command& command) {
        const intercept::Kernel& kernel = *command.launch->kernel;
        const std::lock_guard lock(mutex_);
        return schedules_[{kernel.code->identity, command.queue->device, kernel.name}];
    }

    /// False if nothing was counted.
    bool take_sample(Call& call, SampleId sample) const {
        const Overhead overhead;
        const intercept::Kernel& kernel = *call.command->launch->kernel;
        cl_device_id device = call.command->queue->device;
        const auto busy =
            channel::journal::busy_with(fmt::format("counting the lines of kernel '{:.100}'", kernel.name));
        channel::lines::Sampled sampled{
            .sample = sample,
            .is_on_gpu =
                (intercept::ask_device<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0};
        std::string left_out;
        try {
            const auto program = instrumented::program_for(*kernel.code, device);
            if (!program) throw instrumented::Uncheckable("its program was made by an extension function");
            const Rehearsal rehearsal = rehearse(*program, call, lanes_);
            log_counts(sample, rehearsal.tally);
            sampled.instructions = rehearsal.tally.instructions;
            sampled.lanes = lanes_;
            sampled.group_size = rehearsal.head.group_size;
            sampled.group_width = rehearsal.head.group_width;
            left_out = rehearsal.left_out;
        } catch (const instrumented::Uncheckable& obstacle) {
            left_out = obstacle.what();
        }
        channel::event_log::append(
            sampled,
            fmt::format("{}\n{}\n{}", kernel.name,
                        intercept::ask_text(driver.clGetDeviceInfo, device, CL_DEVICE_NAME), left_out));
        return sampled.lanes != 0;
    }

    const std::uint32_t lanes_;
    const instrumented::KernelFilter is_wanted_ = instrumented::kernel_filter();
    std::mutex mutex_;
    std::map<std::tuple<std::size_t, cl_device_id, std::string>, Schedule> schedules_;
};

}  // namespace

}  // namespace lines

void add_line_counting(intercept::Tools& tools) {
    const auto lanes = base::whole_text_as<std::uint32_t>(base::environment(channel::variable::warp));
    if (lanes.value_or(0) != 0) tools.push_back(std::make_unique<lines::LineCounter>(*lanes));
}

}  // namespace clarion::tools::profile
