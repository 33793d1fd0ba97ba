#pragma once

// What `--lines` logs. A sample is one rehearsed launch, and stands for others like it. Its events come in no
// fixed order.

#include <cstdint>

namespace clarion::channel::lines {

using SampleId = std::uint64_t;

/// The text is the kernel's name, the device's, and why all or part of the launch was not counted, with line
/// breaks between.
struct Sampled {
    static constexpr std::uint32_t type = 64;

    SampleId sample = 0;
    double instructions = 0;  ///< That its warps issue, roughly.
    std::uint32_t lanes = 0;  ///< Of a warp; 0 if nothing was counted.
    std::uint32_t group_size = 0;
    std::uint32_t group_width = 0;
    bool is_on_gpu = false;
};

/// The program has queued a launch that does `scale` times the work of the sample.
struct Launched {
    static constexpr std::uint32_t type = 65;

    SampleId sample = 0;
    double scale = 1;
    bool is_correction = false;  ///< It is no launch, but moves work from one sample to another.
};

/// No event has the last.
enum class Space : std::uint8_t { global, local, constant, generic };

/// What a site does.
enum class Action : std::uint8_t { load, store, atomic, branch, loop };

struct Counts {
    double requests = 0;
    double lanes = 0;  ///< That were active, added up.
    /// Sectors or passes. For a branch or a loop, the instructions of the code that it makes diverge.
    double actual = 0;
    double ideal = 0;

    [[nodiscard]] double excess() const { return actual - ideal; }

    void add(const Counts& other, double times) {
        requests += other.requests * times;
        lanes += other.lanes * times;
        actual += other.actual * times;
        ideal += other.ideal * times;
    }
};

/// One site, over the whole of a sampled launch. The text is its SourceLine's file, a line break, and its
/// text.
struct Counted {
    static constexpr std::uint32_t type = 66;

    SampleId sample = 0;
    Counts counts;
    std::int64_t stride = 0;  ///< The bytes between neighbouring lanes that cause its excess; 0 if they vary.
    std::uint32_t size = 0;   ///< What each lane takes.
    Space space = Space::global;
    Action action = Action::load;

    // As in SourceLine.
    int number = 0;
    std::uint64_t source = 0;
    std::uint64_t offset = 0;
};

}  // namespace clarion::channel::lines
