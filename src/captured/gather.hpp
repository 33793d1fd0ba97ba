#pragma once

// Turns a build into a Unit that needs none of the sender's folders.

#include "captured/flatten.hpp"
#include "captured/options.hpp"

namespace clarion::captured {

using Headers = std::vector<std::pair<std::string, std::string>>;

struct GatheredUnit {
    Unit unit;
    std::vector<std::string> texts;  ///< Of unit.files, for store_source().
};

/// Reads every file that the source may include, so call it at the build, while they exist. `headers` are
/// clCompileProgram's, each a name and a text. Throws an Error for an option or an #include that a capture
/// cannot hold.
GatheredUnit gather_unit(std::string_view source, std::string_view options, const Headers& headers = {});

/// The first text, then those that it may include.
std::vector<SourceText> gather_texts(SourceText first, const SortedOptions& options, const Headers& headers);

/// For Program::link_options. It throws likewise.
std::vector<std::string> gather_link_options(std::string_view options);

}  // namespace clarion::captured
