#pragma once

#include <cctype>
#include <string>
#include <string_view>
#include <vector>

namespace clarion::base {

/// An OpenCL build's options, split at blanks outside double quotes. The quotes stay. -D, -I and -U are
/// joined to their operands: `-D A="b c" -w` gives `-DA="b c"` and `-w`.
inline std::vector<std::string> split_build_options(std::string_view text) {
    std::vector<std::string> options(1);
    bool is_quoted = false;
    for (const char c : text) {
        std::string& option = options.back();
        if (c == '"' && !option.ends_with('\\')) is_quoted = !is_quoted;
        if (is_quoted || std::isspace(static_cast<unsigned char>(c)) == 0) {
            option += c;
        } else if (option != "-D" && option != "-I" && option != "-U") {
            options.emplace_back();
        }
    }
    std::erase(options, "");
    return options;
}

}  // namespace clarion::base
