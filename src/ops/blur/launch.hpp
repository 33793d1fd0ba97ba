#pragma once

#include <clarion/blur.hpp>

#include <map>
#include <mutex>

namespace clarion::detail {

/// Rows in a buffer, `stride` bytes apart.
struct BlurRows {
    Buffer<std::uint8_t> samples;
    std::size_t stride;
};

/// A buffer that is kept between calls, and only ever grows.
template <Element T>
class Scratch {
public:
    const Buffer<T>& at_least(const Context& context, std::size_t count) {
        if (buffer_.size() < count) {
            buffer_ = {};  // The device may not have room for both.
            buffer_ = context.allocate<T>(count);
        }
        return buffer_;
    }

private:
    Buffer<T> buffer_;
};

/// What blur() keeps in a Context. The queue runs in order, so calls may share the scratch buffers as
/// long as each holds the mutex while it queues its commands.
struct BlurWorkspace {
    std::mutex mutex;
    std::map<std::pair<const char*, std::string>, Program> programs;  // By source and build options.
    Scratch<std::uint8_t> input;
    Scratch<std::uint8_t> output;
    Scratch<std::uint64_t> sums;
};

/// Queues the kernels for a checked, non-empty job whose input and output do not overlap.
/// For GPU-shaped kernels the rows must be packed.
Event launch_blur(const Context& context, BlurWorkspace& workspace, const BlurRows& input,
                  const BlurRows& output, const ImageShape& shape, const BlurOptions& options);

}  // namespace clarion::detail
