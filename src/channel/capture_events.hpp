#pragma once

// What `clarion capture` logs in a process. Why a launch was not captured goes to the journal, as an
// unchecked launch.

#include <cstdint>

namespace clarion::channel::capture {

/// How far the capture of one launch has come. The last that is logged counts, so a crash loses only the
/// rest.
struct Progress {
    static constexpr std::uint32_t type = 32;

    enum class Stage : std::uint8_t {
        begun,          ///< The text is the kernel's name.
        inputs_stored,  ///< The text is a manifest of the one launch, without its results.
        whole,          ///< The same, with them.
        dropped,
    };

    std::uint64_t serial = 0;  ///< In the order of the launches, across processes.
    Stage stage = Stage::begun;
};

}  // namespace clarion::channel::capture
