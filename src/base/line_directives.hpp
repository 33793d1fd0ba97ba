#pragma once

#include <limits>
#include <string>

#include "base/scanning.hpp"

namespace clarion::base {

struct NumberedLine {
    std::string file;
    int number = 0;
    std::string_view text;
};

/// Each line of a file's text, under the name and number that #line directives give it.
inline std::vector<NumberedLine> number_lines(std::string_view text, std::string file) {
    std::vector<NumberedLine> numbered;
    int next = 1;
    for (std::string_view line : lines_of(text)) {
        numbered.push_back({file, next, line});
        if (next < std::numeric_limits<int>::max()) ++next;
        int number = 0;
        if (!take(line, "#")) continue;
        take(line, "line");
        if (!take_number(line, number)) continue;
        next = number;
        if (take(line, "\"")) file = line.substr(0, line.find('"'));
    }
    return numbered;
}

}  // namespace clarion::base
