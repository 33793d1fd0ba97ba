#include "support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/support.hpp"

namespace clarion::test {

namespace {

/// Taken before main(): the CUDA toolkit's loader cuts OCL_ICD_FILENAMES short in place as it reads it.
const std::vector<std::string> first_environment = [] {
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
    return entries;
}();

std::vector<char*> c_strings(const std::vector<std::string>& words) {
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
    pointers.push_back(nullptr);
    return pointers;
}

}  // namespace

std::vector<std::string> only_drivers_in(const std::filesystem::path& folder) {
    return {"-uOCL_ICD_FILENAMES", "-uCLARION_DEVICE", "OCL_ICD_VENDORS=" + (folder / "").string()};
}

Outcome run_process(const std::vector<std::string>& command, const std::vector<std::string>& environment) {
    std::vector<std::string> words{"env"};
    words.insert(words.end(), environment.begin(), environment.end());
    words.insert(words.end(), command.begin(), command.end());

    const TempDir folder;
    const auto out = folder.write("out", "");
    const auto err = folder.write("err", "");
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out.c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, err.c_str(), O_WRONLY, 0);
    pid_t child = 0;
    const int failure = posix_spawnp(&child, "env", &files, nullptr, c_strings(words).data(),
                                     c_strings(first_environment).data());
    posix_spawn_file_actions_destroy(&files);
    if (failure != 0) throw std::system_error(failure, std::generic_category(), command.front());

    int status = 0;
    waitpid(child, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_text(out), read_text(err)};
}

std::string built_program(const std::string& name) {
    return std::filesystem::canonical("/proc/self/exe").parent_path() / name;
}

}  // namespace clarion::test
