#include "check/twin/rewrite.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "check/environment.hpp"
#include "check/query.hpp"
#include "check/twin/build_options.hpp"
#include "check/twin/cache.hpp"
#include "check/twin/driver_macros.hpp"
#include "runtime/text.hpp"

namespace clarion::check {

namespace {

/// A file in memory. Unlike a pipe, it can neither block nor raise SIGPIPE in the program.
class MemoryFile {
public:
    explicit MemoryFile(std::string_view bytes) : descriptor_(memfd_create("clarion", MFD_CLOEXEC)) {
        if (pwrite(descriptor_, bytes.data(), bytes.size(), 0) == static_cast<ssize_t>(bytes.size())) return;
        const std::string cause = std::strerror(errno);
        close(descriptor_);
        throw Uncheckable("its source could not be passed to the rewriter: " + cause);
    }
    MemoryFile(const MemoryFile&) = delete;
    MemoryFile& operator=(const MemoryFile&) = delete;
    ~MemoryFile() { close(descriptor_); }

    [[nodiscard]] int descriptor() const { return descriptor_; }

    [[nodiscard]] std::string contents() const {
        std::string bytes(static_cast<std::size_t>(lseek(descriptor_, 0, SEEK_END)), '\0');
        return pread(descriptor_, bytes.data(), bytes.size(), 0) >= 0 ? bytes : "";
    }

private:
    int descriptor_;
};

Unit run_rewriter(const std::string& request) {
    std::string path = detail::environment(variable::rewriter);
    const MemoryFile input(request);
    const MemoryFile output("");
    const MemoryFile errors("");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
    // No environment: the program's preloads and library path are not for the rewriter.
    const std::array<char*, 2> arguments{path.data(), nullptr};
    pid_t child = 0;
    const int error = posix_spawn(&child, path.c_str(), &actions, nullptr, arguments.data(), &arguments[1]);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw Uncheckable(fmt::format("'{}' did not start: {}", path, std::strerror(error)));
    // The program may reap it first, so its output tells how it went, and not its status.
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;

    Unit unit;
    if (decode(output.contents(), unit)) return unit;
    const std::string said = errors.contents();
    throw Uncheckable("the rewriter crashed" + (said.empty() ? "" : ": " + said.substr(0, said.find('\n'))));
}

Unit cached_rewrite(const RewriteRequest& request) {
    const std::string key = encode(request);
    Unit unit;
    if (decode(cache::load("unit", key), unit)) return unit;
    unit = run_rewriter(key);
    if (!unit.read_files) cache::save("unit", key, encode(unit));
    return unit;
}

std::string quoted_definitions(TwinContext& context, cl_device_id device, const BuildOptions& options) {
    if (options.quoted_names.empty()) return {};
    std::string lines;
    for (const auto& [name, macro] :
         ask_driver(context, device, options.quoted_definitions, options.quoted_names))
        lines += fmt::format("#define {} {}\n", name, macro.value);
    return lines;
}

}  // namespace

Unit rewrite(TwinContext& context, cl_device_id device, const SourceBuild& build, ShadowChecks checks) {
    if (detail::environment(variable::rewriter).empty()) throw Uncheckable("Clarion was built without Clang");
    const BuildOptions options = sort_options(build.options);
    if (detail::lowercase(options.for_compiler).find("clc++") != std::string::npos)
        throw Uncheckable("its program is C++ for OpenCL, and the rewriter reads only OpenCL C");

    RewriteRequest request{build.source,
                           quoted_definitions(context, device, options) + options.directives,
                           options.include_folders,
                           build.headers,
                           build.compile_only,
                           ask_device<cl_uint>(device, CL_DEVICE_ADDRESS_BITS),
                           ask_driver(context, device, options.for_compiler, usual_macro_names(device)),
                           checks};
    // Each round learns of more names, and the source has only so many.
    for (;;) {
        Unit unit = cached_rewrite(request);
        DriverMacros answers = ask_driver(context, device, options.for_compiler, unit.assumed_undefined);
        if (std::ranges::any_of(answers, [](const auto& answer) { return answer.second.defined; })) {
            request.macros.merge(answers);
            continue;
        }
        if (!unit.failure.empty()) throw Uncheckable(unit.failure);
        unit.options = options.for_compiler;
        return unit;
    }
}

}  // namespace clarion::check
