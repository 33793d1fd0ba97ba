#pragma once

#include <cstdint>
#include <string>

namespace clarion::channel {

/// A line of kernel source, as the user wrote it.
struct SourceLine {
    /// An included file, or what #line says. Else "<string 2>", or empty for a program of one string.
    std::string file;
    int number = 0;  ///< From 1; 0 where the finding has no line.
    std::string text;

    // Where it starts in the text that the program handed to OpenCL. See SourceText.
    std::uint64_t source = 0;  ///< That text's checksum; 0 for a line of an included file.
    std::size_t offset = 0;
    int joined_number = 0;  ///< Where `number` counts within one of several strings, the line in them all.

    // The file that held that text, whole or as a literal. The report looks for it, and may find none.
    std::string origin_file;
    int origin_line = 0;
};

/// One fault at one site. It is shown as
///
///     TITLE in kernel 'KERNEL', line NUMBER
///        NUMBER | TEXT
///       MESSAGE; 20,148 more like it
///       launched at filter.cpp:88; buffer created at filter.cpp:61
///       LOG
struct Finding {
    std::string kind;      ///< "out-of-bounds". Users' scripts and suppression files rely on it.
    bool is_note = false;  ///< Worth knowing, but legal or by design: it does not fail the run.
    std::string title;     ///< "out-of-bounds read"
    std::string kernel;    ///< Empty where none is involved.
    SourceLine line;
    std::string message;  ///< What the first occurrence did, without a full stop.
    std::string log;      ///< A compiler's output.
    std::uint64_t count = 1;
    SourceLine other_line;  ///< The other access of a race, or the branch before a barrier.
    /// What is to blame, such as a buffer that is too small for three accesses; one thing to a line.
    /// Findings of one kernel that share any of these lines may be shown as one.
    std::string cause;
    /// The first occurrence's intercept::Launch::number, where running that launch again would show the
    /// fault.
    std::uint64_t launch = 0;
};

}  // namespace clarion::channel
