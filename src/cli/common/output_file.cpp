#include "cli/common/output_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "base/file_error.hpp"
#include "base/system/signals.hpp"
#include "cli/common/console.hpp"
#include "cli/common/option.hpp"
#include "io/image/image_format.hpp"
#include "io/image/sidecars.hpp"

namespace clarion::cli {

namespace {

// Atomics in a fixed array, since a signal handler may neither lock nor allocate.
std::array<std::atomic<const OutputFile::Character*>, 256> staged_names{};

}  // namespace

OutputFile::OutputFile(const std::filesystem::path& destination)
    : StagedFile(destination), name_(destination), staged_name_(path()) {
    const bool is_pipe_or_device = path() == destination;
    if (is_pipe_or_device) return;
    for (auto& slot : staged_names) {
        const Character* vacant = nullptr;
        if (slot.compare_exchange_strong(vacant, staged_name_.c_str())) {
            slot_ = &slot;
            return;
        }
    }
    throw std::logic_error("too many outputs are open at once");
}

OutputFile::~OutputFile() {
    if (slot_ != nullptr) slot_->store(nullptr);
}

void OutputFile::commit() {
    namespace fs = std::filesystem;
    std::vector<fs::path> stale;
    if (io::image_format_of(name_) && slot_ != nullptr) {
        stale = io::stale_sidecars(name_);
        if (fs::is_symlink(name_))
            std::ranges::move(io::stale_sidecars(fs::weakly_canonical(name_)), std::back_inserter(stale));
    }
    StagedFile::commit();
    for (const fs::path& file : stale) {
        std::error_code error;
        fs::remove(file, error);
        if (error) base::fail_to("remove the stale", file, error.message());
    }
}

void remove_staged_outputs() {
    for (const auto& slot : staged_names) {
        if (const auto* name = slot.load()) base::remove_file(name);
    }
}

void remove_outputs_on_signals() {
    base::call_when_interrupted([] {
        remove_staged_outputs();
        clear_status();
    });
}

bool would_replace(const std::filesystem::path& output, const std::filesystem::path& other) {
    namespace fs = std::filesystem;
    std::error_code error;
    if (fs::exists(output, error))
        return fs::is_regular_file(output, error) && fs::equivalent(output, other, error);
    const auto folder = [&error](const fs::path& file) { return fs::absolute(file, error).parent_path(); };
    return output.filename() == other.filename() && fs::equivalent(folder(output), folder(other), error);
}

void check_spares(const std::filesystem::path& output, const std::filesystem::path& other,
                  std::string_view role, std::string_view option) {
    if (other.empty() || !would_replace(output, other)) return;
    throw UsageError(
        fmt::format("{}'{}' is {} and would be lost; name another file", option, output.string(), role));
}

void check_is_no_sidecar(const std::filesystem::path& input, const std::filesystem::path& output) {
    if (!io::image_format_of(output)) return;
    for (const std::filesystem::path& sidecar : io::sidecars_named_after(output)) {
        if (would_replace(sidecar, input))
            base::fail_to("write", output, "an input would go as its stale sidecar; choose another name");
    }
}

void check_losses(const std::vector<std::string>& parts, const std::filesystem::path& input,
                  const std::filesystem::path& output) {
    for (const std::string& part : parts) {
        if (would_replace(output, input))
            throw Error(
                fmt::format("replacing '{}' would lose its {}; write to another file", input.string(), part));
        tell(fmt::format("warning: the {} of '{}' is not carried over", part, input.string()));
    }
}

}  // namespace clarion::cli
