#pragma once

#include <clarion/blur.hpp>
#include <clarion/context.hpp>
#include <clarion/device_group.hpp>
#include <clarion/profiler.hpp>

#include <filesystem>
#include <list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/common/option.hpp"
#include "cli/common/output_file.hpp"

namespace clarion::cli {

/// The options of every command that computes.
struct ComputeOptions {
    std::optional<std::string> device;
    bool profile = false;
    std::optional<std::filesystem::path> trace;
    bool validate = false;

    [[nodiscard]] Option device_option();

    /// A command's own options, followed by these.
    [[nodiscard]] std::vector<Option> after(std::vector<Option> own);

    /// Throws a UsageError if the trace would replace one of the command's own files.
    void check_trace_spares(std::span<const std::filesystem::path> inputs,
                            const std::filesystem::path& output) const;

    /// Whether --device or CLARION_DEVICE names a device.
    [[nodiscard]] bool device_is_chosen() const;

    /// Whether they name all.
    [[nodiscard]] bool all_are_chosen() const;

    /// The chosen device, else the default one, with a warning for each driver that may hide a GPU.
    [[nodiscard]] const Device& choose_device() const;

    /// Every device for `all`, else choose_device() alone. A device that fails is warned of.
    [[nodiscard]] DeviceGroup choose_devices() const;
};

Option rounding_option(Rounding& target);

/// Carries out --profile and --trace. Construct it before the work: it refuses an unwritable trace.
class ProfileReport {
public:
    explicit ProfileReport(const ComputeOptions& options);

    /// Records this context's work from now on. Watching one twice changes nothing.
    void watch(const Context& context);
    void watch(const DeviceGroup& group);

    /// Prints the table and writes the trace.
    void finish();

private:
    struct Watched {
        explicit Watched(const Context& context)
            : queue(context.queue_handle()), profiler(context), device(context.device().label()) {}

        cl_command_queue queue;
        Profiler profiler;
        std::string device;
        bool has_marker = false;  // Its first command only sets the time that its others count from.
    };

    bool print_table_;
    std::optional<OutputFile> trace_;
    std::list<Watched> watched_;
};

}  // namespace clarion::cli
