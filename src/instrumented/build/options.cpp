#include "instrumented/build/build.hpp"

#include <fmt/core.h>

#include "base/build_options.hpp"

namespace clarion::instrumented {

namespace {

void add_definition(BuildOptions& options, const std::string& definition) {
    const std::size_t equals = definition.find('=');
    const std::string name = definition.substr(0, equals);
    if (definition.find_first_of("\"'\\") != std::string::npos &&
        name.find_first_of("(\"'") == std::string::npos) {
        options.quoted_definitions += " -D" + definition;
        options.quoted_names.push_back(name);
        return;
    }
    options.directives += fmt::format("#define {} {}\n", name,
                                      equals == std::string::npos ? "1" : definition.substr(equals + 1));
}

}  // namespace

BuildOptions sort_options(std::string_view options) {
    BuildOptions sorted;
    for (const std::string& word : base::split_build_options(options)) {
        if (word.starts_with("-D")) {
            add_definition(sorted, word.substr(2));
        } else if (word.starts_with("-U")) {
            sorted.directives += fmt::format("#undef {}\n", word.substr(2));
        } else if (word.starts_with("-I")) {
            std::erase(sorted.include_folders.emplace_back(word.substr(2)), '"');
        } else if (word != "-Werror" && word != "-cl-kernel-arg-info" && word != "-create-library" &&
                   word != "-enable-link-options") {
            sorted.for_compiler += " " + word;
        }
    }
    return sorted;
}

}  // namespace clarion::instrumented
