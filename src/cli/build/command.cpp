#include <fmt/format.h>

#include <clarion/argument.hpp>

#include "cli/common/command.hpp"
#include "cli/common/compute.hpp"
#include "cli/common/console.hpp"
#include "cli/common/kernel_file.hpp"
#include "replay/resources.hpp"

namespace clarion::cli {

namespace {

/// A line for each typedef and struct among the parameters' types.
std::string resolved_types(const Kernel& kernel) {
    std::string lines;
    for (const Parameter& parameter : kernel.parameters()) {
        const std::string name = parameter.type_name.substr(0, parameter.type_name.find('*'));
        if (parameter.type.scalar == Scalar::unknown || DType::from_kernel_name(name)) continue;
        const std::string line =
            parameter.type.scalar == Scalar::record
                ? fmt::format("  {} is a struct of {} bytes\n", name, parameter.type.size)
                : fmt::format("  {} is {}\n", name, parameter.type.kernel_name());
        if (lines.find(line) == std::string::npos) lines += line;
    }
    return lines;
}

std::string listing_of(const Kernel& kernel, const Device& device) {
    const replay::KernelResources uses(kernel, device);
    const std::string groups = uses.requires_group()
                                   ? fmt::format("exactly {}", fmt::join(uses.required_group, "x"))
                                   : fmt::format("up to {}, best in multiples of {}", kernel.max_group_size(),
                                                 uses.preferred_multiple);
    return fmt::format(
        "{}\n{}  work-group:     {}\n  local memory:   {} of {} bytes\n  private memory: {} bytes\n",
        kernel.signature(), resolved_types(kernel), groups, uses.local_memory, device.local_memory,
        uses.private_memory);
}

class BuildCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"Compile a kernel file and list its kernels",
                {"clarion build scale.cl -D TILE=16 -o scale.bin"}};
    }

    [[nodiscard]] std::vector<Option> options() override {
        std::vector<Option> own = file_.compiler_options();
        own.push_back(file_.path_option());
        own.push_back(
            file_option("-o,--output", "Write a binary for this device and driver", text_into(output_)));
        own.push_back(compute_.device_option());
        return own;
    }

    void run() override {
        file_.open();
        std::optional<OutputFile> output;
        if (output_) {
            check_output_spares_source();
            output.emplace(*output_);
        }
        const Context context(compute_.choose_device());
        const Program program = file_.program_aloud(context, file_.spec());
        std::string listing;
        for (const std::string& kernel : program.kernel_names())
            listing += listing_of(program.kernel(kernel), context.device());
        if (listing.empty()) tell(fmt::format("warning: '{}' has no kernel", file_.path().string()));
        print(listing);
        if (!output) return;
        const std::vector<std::byte> binary = program.binary();
        output->write({reinterpret_cast<const char*>(binary.data()), binary.size()});
        output->commit();
    }

private:
    void check_output_spares_source() const {
        const std::filesystem::path extension = output_->extension();
        if (would_replace(*output_, file_.path()))
            throw UsageError(fmt::format("--output would replace the input '{}'", file_.path().string()));
        // It may be one that the input includes.
        if (extension == ".cl" || extension == ".h" || extension == ".clh")
            throw UsageError(
                fmt::format("--output: '{}' is a name for source; end it in .bin", output_->string()));
        std::error_code error;
        const bool holds_data =
            std::filesystem::is_regular_file(*output_, error) && !std::filesystem::is_empty(*output_, error);
        if (holds_data && extension != ".bin" && !is_program_file(*output_))
            throw UsageError(
                fmt::format("--output would replace '{}', which is no kernel binary", output_->string()));
    }

    KernelFile file_;
    std::optional<std::filesystem::path> output_;
    ComputeOptions compute_;
};

}  // namespace

std::unique_ptr<Command> build_command() {
    return std::make_unique<BuildCommand>();
}

}  // namespace clarion::cli
