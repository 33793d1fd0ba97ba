#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace clarion::session {

/// A private folder that lasts for one run of the checker.
class RunFolder {
public:
    RunFolder();
    RunFolder(const RunFolder&) = delete;
    RunFolder& operator=(const RunFolder&) = delete;
    ~RunFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

/// The libOpenCL.so.1 that adds the layer to loaders that do not know layers.
std::filesystem::path front_file();

/// False where Clarion was built without Clang.
bool has_rewriter();

struct CheckChoice {
    std::set<std::string> flags;        ///< The names of the checks that were asked for.
    std::filesystem::path dump_folder;  ///< For copies of the instrumented programs; empty for none.
};

/// The command's own environment, changed so that a program and its children load the checker.
std::vector<std::string> checking_environment(const RunFolder& run, const CheckChoice& checks);

}  // namespace clarion::session
