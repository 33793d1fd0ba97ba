#pragma once

// What --lines counts in a kernel.

#include <cstdint>
#include <string>

namespace clarion::report::profile {

/// One kind of access on one line, over all of a kernel's launches.
struct Line {
    std::size_t file = 0;  ///< Of the kernel's.
    int number = 0;        ///< From 1, in that file's text.
    int kernel_line = 0;   ///< As the kernel's compiler counts.
    std::string space;     ///< "global", "local" or "constant"
    std::string access;    ///< "load", "store" or "atomic"

    std::uint64_t requests = 0;
    std::uint64_t sectors = 0;  ///< Of global and constant memory.
    std::uint64_t passes = 0;   ///< Of local memory.
    std::uint64_t ideal = 0;    ///< The least sectors or passes that the same bytes could take.
    double active_lanes = 0;    ///< The mean of a request.

    double cost = 0;    ///< Its share of the kernel's excess, from 0 to 1.
    std::string cause;  ///< "neighbouring work-items are 4,096 bytes apart"; empty if it has no excess.
    std::string mend;
};

/// A program's source, or a file that it includes.
struct SourceFile {
    std::string
        name;  ///< Where the text was found, if it was; it may be a host file that has it as a literal.
    int first_line = 1;  ///< The number there of the text's first line.
    std::string text;
};

}  // namespace clarion::report::profile
