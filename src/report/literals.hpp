#pragma once

// The text that a host's source file could have handed to OpenCL.

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace clarion::report {

/// Text from a file, without its blanks: programs strip it, indent it and change its line ends.
class Passage {
public:
    Passage() = default;
    explicit Passage(std::string_view whole_file);

    void add(char letter, int line);
    void append(const Passage& more);

    [[nodiscard]] const std::string& letters() const { return letters_; }

    /// The file's line that holds one of the letters.
    [[nodiscard]] int line_of(std::size_t position) const;

private:
    std::string letters_;
    std::map<std::size_t, int> lines_;  ///< By the position of their first letters.
};

/// How many a Passage of it would have.
std::size_t count_letters(std::string_view text);

enum class Language { c, python };

/// The values of its string literals, with adjacent ones joined. A list of them is also given as one.
std::vector<Passage> literals_in(std::string_view code, Language language);

}  // namespace clarion::report
