#pragma once

// The preprocessor's directives in OpenCL C. No condition is evaluated.

#include <string>
#include <string_view>
#include <vector>

namespace clarion::captured {

struct Directive {
    std::size_t begin = 0;  ///< Of its #.
    std::size_t end = 0;    ///< Before the line feed that ends it.
    std::string name;       ///< "include". GNU's `# 3 "file"` is "line".
    std::string operand;    ///< The rest, without comments or the blanks around it.

    [[nodiscard]] bool includes() const {
        return name == "include" || name == "include_next" || name == "import";
    }
};

struct Outline {
    std::vector<Directive> directives;
    bool has_outer_code = false;  ///< Before the first directive or after the last.
};

Outline outline_of(std::string_view text);

/// The operand of each `__has_include(...)`.
std::vector<std::string_view> probed_headers(std::string_view text);

/// Blanks the # of whatever a compiler could take for a directive that names a file. Unlike outline_of(), it
/// trusts no comment or literal, so it holds however the compiler reads those.
std::string without_file_directives(std::string_view text);

}  // namespace clarion::captured
