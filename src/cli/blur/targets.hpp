#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace clarion::cli {

struct BlurTarget {
    std::filesystem::path input;
    std::filesystem::path output;
};

/// Where each input's result goes.
struct BlurTargets {
    std::vector<BlurTarget> files;
    std::optional<std::filesystem::path> folder;  ///< If -o names one. It need not exist yet.
};

/// In a folder each result has its input's name, with `extension` if there is one. Throws a UsageError if
/// a result there would replace an input or another result.
BlurTargets find_blur_targets(std::span<const std::filesystem::path> inputs,
                              const std::filesystem::path& output,
                              const std::optional<std::string>& extension);

}  // namespace clarion::cli
