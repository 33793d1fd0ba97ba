#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/process.hpp"
#include "support/support.hpp"
#include "support/system.hpp"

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

void set_variable(const char* name, const std::string& value) {
    value.empty() ? unsetenv(name) : setenv(name, value.c_str(), 1);
}

bool is_under_wine() {
    return false;
}

Pages::Pages(std::size_t bytes) {
    void* start = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    start_.reset(static_cast<std::uint8_t*>(start), [bytes](void* held) { munmap(held, bytes); });
}

std::size_t Pages::page_size() {
    return sysconf(_SC_PAGESIZE);
}

void Pages::open(std::size_t first, std::size_t bytes, bool to_write) const {
    if (mprotect(data() + first, bytes, to_write ? PROT_READ | PROT_WRITE : PROT_READ) != 0)
        throw std::bad_alloc();
}

}  // namespace clarion::test
