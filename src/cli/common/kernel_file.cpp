#include "cli/common/kernel_file.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/system/paths.hpp"
#include "base/text.hpp"
#include "cli/common/console.hpp"
#include "replay/bound_launch.hpp"

namespace clarion::cli {

std::pair<std::string, std::string> to_macro(const std::string& text) {
    const std::size_t equals = text.find('=');
    const std::string name = text.substr(0, equals);
    if (!is_identifier(name.substr(0, name.find('('))) || text.find_first_of("\r\n") != std::string::npos ||
        text.ends_with('\\')) {
        reject("NAME or NAME=VALUE, on one line", text);
    }
    return {name, equals == std::string::npos ? "1" : text.substr(equals + 1)};
}

Option macro_option(replay::Macros& macros) {
    return repeatable({"-D", "NAME[=VALUE]", "Define a macro", [&macros](const std::string& text) {
                           const auto [name, value] = to_macro(text);
                           macros[name] = value;
                       }});
}

Option KernelFile::path_option() {
    return file_option("FILE", "OpenCL C, or a binary from 'clarion build -o'", text_into(path_),
                       /*required=*/true);
}

std::vector<Option> KernelFile::compiler_options() {
    return {
        macro_option(spec_.macros),
        repeatable(folder_option("-I", "Look for included files here too", each_into(folders_))),
        repeatable({"--options", "TEXT", "More for the driver's compiler, such as -cl-std=CL2.0 or -Werror",
                    [this](const std::string& text) { spec_.options += ' ' + text; }}),
    };
}

void KernelFile::open() {
    if (path_.extension() == ".bin" || is_program_file(path_)) {
        spec_.binary = path_;
        if (spec_.macros.empty() && folders_.empty() && spec_.options.empty()) return;
        throw UsageError(fmt::format("'{}' is already compiled; give -D, -I and --options with its source",
                                     path_.string()));
    }
    spec_.source = source_for_file(path_);
    const bool is_included = spec_.source == fmt::format("#include \"{}\"", base::path_for_driver(path_));
    spellings_.emplace_back("source:", is_included ? "<command line>:" : path_.string() + ':');
    if (path_.is_relative())
        spellings_.emplace_back(base::path_for_driver(std::filesystem::current_path() / ""), "");
    for (const std::filesystem::path& folder : folders_) {
        const auto [operand, logged] = base::include_folder(folder);
        spec_.options += fmt::format(" -I{}", operand);
        // A second name, such as /proc/self/fd/3, may lie within the working directory too.
        const bool is_own_name = logged.starts_with(base::path_for_driver(folder));
        spellings_.emplace(is_own_name ? spellings_.end() : spellings_.begin(), logged,
                           (folder / "").generic_string());
    }
}

Program KernelFile::program(const Context& context, const replay::ProgramSpec& variant) const {
    try {
        return replay::build(context, variant);
    } catch (const BuildError& error) {
        if (!variant.binary.empty()) throw;
        const std::string cause = error.status() == CL_BUILD_PROGRAM_FAILURE
                                      ? ""
                                      : fmt::format(": {}", status_name(error.status()));
        throw BuildError(
            fmt::format("'{}' does not compile for {}{}", path_.string(), context.device().label(), cause),
            error.status(), log_for_editors(error.log(), spellings_));
    }
}

Program KernelFile::program_aloud(const Context& context, const replay::ProgramSpec& variant) const {
    try {
        Program built = program(context, variant);
        if (variant.binary.empty()) print_aside(log_for_editors(built.log(), spellings_));
        return built;
    } catch (const BuildError& error) {
        print_aside(error.log());
        throw;
    }
}

std::vector<std::string> KernelFile::likely_kernels() const {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path_, ignored)) return {};
    if (is_program_file(path_)) return kernels_in_program_file(path_);
    return likely_kernels_in(base::read_file(path_, max_source_size));
}

std::vector<std::string> likely_kernels_in(std::string_view text) {
    std::vector<std::string> names;
    const std::vector<std::string> words = base::split(text, " \t\r\n(),;{}");
    bool is_kernel = false;
    for (std::size_t i = 0; i + 1 < words.size(); ++i) {
        if (words[i] == "kernel" || words[i] == "__kernel") is_kernel = true;
        if (words[i] == "void" && std::exchange(is_kernel, false) && is_identifier(words[i + 1]))
            names.push_back(words[i + 1]);
    }
    return names;
}

}  // namespace clarion::cli
