#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clarion::detail {

/// What a compiler is given.
struct Source {
    static Source from_text(std::string name, std::string_view text, std::string_view options);
    static Source from_file(const std::filesystem::path& path, std::string_view options);

    std::string name;  ///< What messages call it.
    std::string text;
    std::string options;
};

}  // namespace clarion::detail
