#pragma once

#include <clarion/blur.hpp>

#include "io/raw/raw_file.hpp"

namespace clarion::io {

using FrameSamples = TypeList<std::uint8_t, std::uint16_t, float>;

/// Raw frames on their way through the devices.
struct FrameJob {
    const DeviceGroup& devices;
    const RawInput& input;
    const RawOutput& output;
    ImageShape shape;
    DType sample;  ///< One of FrameSamples.
    BlurOptions filter;
    bool validates;
};

/// Reads, filters and writes side by side, until the input ends. Gives what the validation found, if there
/// was one.
std::optional<std::string> blur_frames(const FrameJob& job);

}  // namespace clarion::io
