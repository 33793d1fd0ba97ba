#include "cli/blur/targets.hpp"

#include <fmt/core.h>

#include <map>

#include "cli/common/option.hpp"
#include "io/image/image_format.hpp"

namespace clarion::cli {

namespace {

namespace fs = std::filesystem;

/// The same for every spelling of a file and every symbolic link to it, whether or not it exists.
fs::path identity_of(const fs::path& file) {
    std::error_code error;
    const fs::path resolved = fs::weakly_canonical(fs::absolute(file), error);
    return error ? file : resolved;
}

std::vector<BlurTarget> targets_in(const fs::path& folder, std::span<const fs::path> inputs,
                                   const std::optional<std::string>& extension) {
    std::map<fs::path, fs::path> originals;
    for (const fs::path& input : inputs) originals.emplace(identity_of(input), input);

    std::vector<BlurTarget> targets;
    std::map<fs::path, fs::path> sources;
    for (const fs::path& input : inputs) {
        fs::path output = folder / input.filename();
        if (extension) output.replace_extension(*extension);
        std::error_code error;
        // A folder among the inputs has no result to clash with: it is reported in its turn.
        if (!fs::is_directory(input, error)) {
            const fs::path identity = identity_of(output);
            if (const auto original = originals.find(identity); original != originals.end()) {
                throw UsageError(
                    fmt::format("--output: a result would replace the input '{}'; name another folder",
                                original->second.string()));
            }
            if (const auto [earlier, is_new] = sources.emplace(identity, input); !is_new) {
                if (identity_of(earlier->second) == identity_of(input)) continue;
                throw UsageError(fmt::format(
                    "'{}' and '{}' would both be written to '{}'; filter them into different folders",
                    earlier->second.string(), input.string(), output.string()));
            }
        }
        targets.push_back({input, output});
    }
    return targets;
}

}  // namespace

BlurTargets find_blur_targets(std::span<const fs::path> inputs, const fs::path& output,
                              const std::optional<std::string>& extension) {
    std::error_code error;
    const bool is_folder = !output.has_filename() || fs::is_directory(output, error);
    const auto format = io::image_format_of(output);
    if (is_folder || (inputs.size() > 1 && !format)) return {targets_in(output, inputs, extension), output};
    if (inputs.size() > 1) {
        throw UsageError(fmt::format("--output: '{}' holds one image, but there are {} inputs; name a folder",
                                     output.string(), inputs.size()));
    }
    if (!format) {
        throw UsageError(
            fmt::format("--output: expected a name that ends in {}, or in / for a folder, but got '{}'",
                        io::image_extensions, output.string()));
    }
    if (extension && io::image_format_of("name." + *extension) != format) {
        throw UsageError(fmt::format("--format: '{}' is not a {} file; leave --format out, or name a folder",
                                     output.string(), *extension));
    }
    return {{{inputs.front(), output}}, std::nullopt};
}

}  // namespace clarion::cli
