#pragma once

// A program with its headers as one text, so that a compiler has no file to open.

#include "captured/manifest.hpp"

namespace clarion::captured {

struct SourceText {
    std::string path;  ///< Where it can be read, for #line.
    std::string text;
    std::map<std::string, std::size_t> includes{};  ///< As SourceFile's.
};

/// Whether #line directives number the lines as in the files.
enum class LineMarks { no, yes };

/// The first file with each #include replaced by its header, or by an #error where there is none. Throws
/// an Error past max_source_bytes.
std::string flatten(const std::vector<SourceText>& files, LineMarks marks = LineMarks::yes);

/// A user's files in the place of the first. A header that they lack is looked for among `files`.
std::vector<SourceText> with_edit(std::vector<SourceText> edit, std::vector<SourceText> files);

}  // namespace clarion::captured
