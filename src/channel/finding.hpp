#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clarion::channel {

/// Users' scripts and suppression files rely on these by name.
enum class Kind {
    out_of_bounds,
    misaligned,
    read_only_write,
    arg_size,
    arg_type,
    arg_unset,
    launch_size,
    launch_dims,
    build_failed,
    released_object,
    transfer_range,
    api_error,
    leak,
    uninitialized,
    data_race,
    barrier_divergence,
};

/// "out-of-bounds".
std::string_view name_of(Kind kind);

/// A line of kernel source, as the user wrote it.
struct SourceLine {
    std::string file;  ///< Empty for the text that the program handed to OpenCL.
    int number = 0;    ///< From 1; 0 where the finding has no line.
    std::string text;
};

/// One fault at one site. It is shown as
///
///     TITLE in kernel 'KERNEL', line NUMBER
///        NUMBER | TEXT
///       MESSAGE; 20,148 more like it
///       launched at filter.cpp:88; buffer created at filter.cpp:61
///       LOG
struct Finding {
    Kind kind = Kind::api_error;
    bool is_note = false;  ///< Worth knowing, but legal or by design: it does not fail the run.
    std::string title;     ///< "out-of-bounds read"
    std::string kernel;    ///< Empty where none is involved.
    SourceLine line;
    std::string message;  ///< What the first occurrence did, without a full stop.
    std::string log;      ///< A compiler's output.
    std::uint64_t count = 1;
    SourceLine other_line;  ///< The other access of a race, or the branch before a barrier.
};

}  // namespace clarion::channel
