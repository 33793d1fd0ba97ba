#pragma once

#include <clarion/context.hpp>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "cli/common/compiler_log.hpp"
#include "cli/option.hpp"

namespace clarion::cli {

/// Each macro's text, by its name.
using Macros = std::map<std::string, std::string>;

/// Splits NAME=VALUE. A bare NAME is 1, as for a C compiler.
std::pair<std::string, std::string> to_macro(const std::string& text);

/// The source or binary that `build` and `run` name, with what the compiler is told.
class KernelFile {
public:
    [[nodiscard]] Option path_option();
    [[nodiscard]] std::vector<Option> compiler_options();

    /// Call once, after the options are read. It does not start a driver.
    void open();

    /// Compiles the source with these macros, or loads the binary. A BuildError's log is for editors.
    [[nodiscard]] Program program(const Context& context, const Macros& macros) const;

    /// The same, and prints the compiler's errors and warnings.
    [[nodiscard]] Program program_aloud(const Context& context, const Macros& macros) const;

    /// For completion, which cannot wait for a compiler: the names that follow the word `kernel` in the file.
    [[nodiscard]] std::vector<std::string> likely_kernels() const;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] bool is_binary() const { return is_binary_; }

    /// Those of -D.
    [[nodiscard]] const Macros& macros() const { return macros_; }

private:
    std::string name_for_driver(const std::string& folder);

    std::filesystem::path path_;
    Macros macros_;
    std::vector<std::string> folders_;
    std::string options_;
    bool is_binary_ = false;
    std::string text_;
    PathSpellings spellings_;
};

}  // namespace clarion::cli
