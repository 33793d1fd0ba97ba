#include "cli/blur/raw_frames.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/common/console.hpp"
#include "io/blur/frames.hpp"
#include "io/image/image_format.hpp"

namespace clarion::cli {

namespace {

constexpr std::size_t max_raw_side = 1'000'000;
constexpr std::size_t max_raw_frame_bytes = std::size_t{4} << 30U;

void check_raw_shape(const ImageShape& shape, DType sample, const BlurOptions& filter) {
    const std::size_t bytes = shape.size() * sample.size;
    if (bytes > max_raw_frame_bytes) {
        throw UsageError(fmt::format("--raw: a frame of {}x{}x{} takes {} bytes, over the limit of {} GiB",
                                     shape.width, shape.height, shape.channels, bytes,
                                     max_raw_frame_bytes >> 30U));
    }
    if (filter.alpha == Alpha::weighted && shape.channels % 2 != 0) {
        throw UsageError(fmt::format(
            "--alpha weighted needs 2 or 4 channels with alpha last, but --raw gives {}", shape.channels));
    }
}

/// Bare samples under such a name would open in no program.
void check_raw_output_name(const std::filesystem::path& output) {
    constexpr std::array films{".avi", ".gif", ".mkv", ".mov", ".mp4", ".webm", ".y4m"};
    const std::string extension = base::lowercase(output.extension().string());
    if (!io::image_format_of(output) && std::ranges::count(films, extension) == 0) return;
    throw UsageError(
        fmt::format("--output: --raw writes bare samples, not a {} file; use a name such as frames.raw, or "
                    "pipe -o - into ffmpeg",
                    extension));
}

}  // namespace

Option RawFormat::shape_option() {
    const Reader read = [this](const std::string& text) {
        const std::vector<std::string> parts = base::fields(base::lowercase(text), 'x');
        if (parts.size() != 3) reject("width, height and channels, such as 1920x1080x3", text);
        const auto part = [&](std::size_t index, std::string_view meaning, std::size_t most) {
            try {
                return static_cast<std::size_t>(to_integer(parts[index], 1, static_cast<long long>(most)));
            } catch (const UsageError& error) {
                throw UsageError(fmt::format("for the {}, {}", meaning, error.what()));
            }
        };
        shape = {part(0, "width", max_raw_side), part(1, "height", max_raw_side), part(2, "channels", 4)};
    };
    return {"--raw", "WxHxC", "IN and the output are raw frames of this size, and may be - for a pipe", read};
}

Option RawFormat::sample_option() {
    return {"--sample-type", "uint8|uint16|float32", "The samples of raw frames (default: uint8)",
            choice_into<DType>(sample, {{"uint8", dtype_of<std::uint8_t>},
                                        {"uint16", dtype_of<std::uint16_t>},
                                        {"float32", dtype_of<float>}})};
}

void check_no_pipe_is_meant(std::span<const std::filesystem::path> inputs,
                            const std::filesystem::path& output) {
    std::error_code error;
    if (output == "-" && !std::filesystem::is_directory(output, error))
        throw UsageError("--output: - is standard output only with --raw WxHxC; name a file for an image");
    if (inputs.size() == 1 && inputs.front() == "-" && !std::filesystem::exists("-", error)) {
        throw Error(
            "cannot read '-': there is no such file; for frames on standard input add --raw WxHxC, and for "
            "an image name /dev/stdin");
    }
}

void blur_raw_frames(std::span<const std::filesystem::path> inputs, const std::filesystem::path& output,
                     const RawFormat& format, const BlurOptions& filter, const ComputeOptions& compute) {
    if (!format.shape)
        throw UsageError("--sample-type describes raw frames; add --raw WxHxC, or leave it out for images");
    if (inputs.size() != 1) throw UsageError("--raw takes one input; join several with cat and pipe them in");
    const ImageShape& shape = *format.shape;
    const DType sample = format.sample.value_or(dtype_of<std::uint8_t>);
    check_raw_shape(shape, sample, filter);
    check_raw_output_name(output);
    compute.check_trace_spares(inputs, output);

    const io::RawInput source(inputs.front());
    if (source.is_terminal())
        throw UsageError(
            fmt::format("{} is a terminal; pipe raw frames in, or name a file of them", source.name()));
    std::optional<OutputFile> staged;
    io::RawOutput sink(output, output == "-" ? output : staged.emplace(output).path());
    if (sink.is_terminal()) {
        throw UsageError(fmt::format(
            "{} is a terminal, which cannot show raw frames; pipe them into a program, or name a file",
            sink.name()));
    }
    if (output == "-" && source.is_at("/dev/stdout"))
        throw UsageError(
            "standard output is the input, which would never end; name the file with -o instead");
    if (compute.trace && (source.is_at(*compute.trace) || sink.is_at(*compute.trace)))
        throw UsageError(
            fmt::format("--trace: '{}' carries the frames; name another file", compute.trace->string()));

    ProfileReport report(compute);
    const DeviceGroup group = compute.choose_devices();
    report.watch(group);
    if (const auto validation =
            io::blur_frames({group, source, sink, shape, sample, filter, compute.validate}))
        tell("validated: " + *validation);
    report.finish();
    sink.close();
    if (staged) staged->commit();
}

}  // namespace clarion::cli
