#pragma once

#include <clarion/context.hpp>

#include <filesystem>
#include <string>
#include <vector>

#include "cli/common/compiler_log.hpp"
#include "cli/common/option.hpp"
#include "replay/launch_spec.hpp"

namespace clarion::cli {

/// Splits NAME=VALUE. A bare NAME is 1, as for a C compiler.
std::pair<std::string, std::string> to_macro(const std::string& text);

/// The names that follow the word `kernel`, found without a compiler.
std::vector<std::string> likely_kernels_in(std::string_view text);

/// -D, into these.
Option macro_option(replay::Macros& macros);

/// The source or binary that `build` and `run` name, with what the compiler is told.
class KernelFile {
public:
    [[nodiscard]] Option path_option();
    [[nodiscard]] std::vector<Option> compiler_options();

    /// Call once, after the options are read. It does not start a driver.
    void open();

    /// As replay::build(), but a BuildError names the file, and its log is for editors.
    [[nodiscard]] Program program(const Context& context, const replay::ProgramSpec& variant) const;

    /// The same, and prints the compiler's errors and warnings.
    [[nodiscard]] Program program_aloud(const Context& context, const replay::ProgramSpec& variant) const;

    /// For completion, which cannot wait for a compiler.
    [[nodiscard]] std::vector<std::string> likely_kernels() const;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] const replay::ProgramSpec& spec() const { return spec_; }

private:
    std::filesystem::path path_;
    std::vector<std::filesystem::path> folders_;
    replay::ProgramSpec spec_;
    PathSpellings spellings_;
};

}  // namespace clarion::cli
