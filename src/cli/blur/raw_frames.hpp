#pragma once

// `clarion blur --raw`: frames with no header, as ffmpeg's rawvideo has them.

#include <clarion/blur.hpp>

#include <filesystem>
#include <optional>
#include <span>

#include "cli/common/compute.hpp"

namespace clarion::cli {

struct RawFormat {
    std::optional<ImageShape> shape;
    std::optional<DType> sample;

    [[nodiscard]] Option shape_option();
    [[nodiscard]] Option sample_option();

    /// Whether the command line speaks of raw frames.
    [[nodiscard]] bool is_given() const { return shape || sample; }
};

/// For a command line without --raw, where `-` is only a file's name: throws if a pipe was meant.
void check_no_pipe_is_meant(std::span<const std::filesystem::path> inputs,
                            const std::filesystem::path& output);

/// Filters the frames of the one input, until it ends. `-` is standard input or output.
void blur_raw_frames(std::span<const std::filesystem::path> inputs, const std::filesystem::path& output,
                     const RawFormat& format, const BlurOptions& filter, const ComputeOptions& compute);

}  // namespace clarion::cli
