#include "cli/blur/raw_pipeline.hpp"

#include <fmt/core.h>

#include <clarion/frame_stream.hpp>

#include <algorithm>
#include <future>
#include <utility>

#include "base/text.hpp"
#include "cli/console.hpp"

namespace clarion::cli {

namespace {

constexpr std::size_t raw_bytes_in_flight = std::size_t{2} << 30U;  // Unless one frame alone takes more.

std::string count_of_frames(std::uint64_t count) {
    return base::count_of(count, "whole frame");
}

/// One run of the command, for samples of type T.
template <class T>
class RawBlur {
public:
    RawBlur(const RawInput& input, const RawOutput& output, const ImageShape& shape,
            const BlurOptions& filter, bool validating)
        : input_(input), output_(output), shape_(shape), filter_(filter), validating_(validating) {}

    void run(const DeviceGroup& group) {
        const Context& first = group.contexts().front();
        const bool fits = frame_bytes() <= first.device().max_allocation &&
                          2 * frame_bytes() * depth() <= first.device().global_memory / 2;
        if (group.contexts().size() == 1 && fits) {
            stream_whole_frames(first);
        } else {
            filter_in_parts(group);
        }
        if (validating_)
            tell(fmt::format("validated: {}, worst error {:.3g}", count_of_frames(written_), worst_error_));
    }

private:
    [[nodiscard]] std::size_t frame_bytes() const { return shape_.size() * sizeof(T); }

    [[nodiscard]] std::size_t depth() const {
        return std::clamp<std::size_t>(raw_bytes_in_flight / (2 * frame_bytes()), 1,
                                       FrameStreamOptions{}.depth);
    }

    void stream_whole_frames(const Context& context) {
        FrameStream<T> stream(context, shape_, [&](auto& in, auto& out) { blur(context, in, out, filter_); },
                              {.depth = depth()});
        stream.run([&](std::span<T> next) { return read(next); },
                   [&](const auto& frame) { or_stop_reading([&] { deliver(frame.input, frame.output); }); });
    }

    /// For several devices, and for frames that go through in strips: blur() takes them from host memory.
    /// Each frame has a thread, which filters it when the devices are free and writes it in its turn.
    void filter_in_parts(const DeviceGroup& group) {
        using Samples = std::unique_ptr<T[]>;  // Untouched until read, in case the size is mistaken.
        std::vector<Samples> memory(2 * depth());
        std::ranges::generate(memory, [&] { return std::make_unique_for_overwrite<T[]>(shape_.size()); });
        std::mutex filtering;
        std::vector<std::shared_future<void>> delivered(depth());
        std::shared_future<void> latest;
        std::exception_ptr failure;
        try {
            for (std::size_t slot = 0;; slot = (slot + 1) % depth()) {
                if (delivered[slot].valid()) delivered[slot].get();
                const std::span<T> in(memory[2 * slot].get(), shape_.size());
                const std::span<T> out(memory[2 * slot + 1].get(), shape_.size());
                if (!read(in)) break;
                const auto finish = [&, in, out](std::shared_future<void> before) {
                    or_stop_reading([&] {
                        {
                            const std::scoped_lock lock(filtering);
                            blur(group, ImageView<const T>{in, shape_}, ImageView<T>{out, shape_}, filter_);
                        }
                        // Let go of it, or each frame would keep all earlier ones' states alive.
                        if (before.valid()) std::exchange(before, {}).get();
                        deliver(in, out);
                    });
                };
                latest = delivered[slot] = std::async(std::launch::async, finish, std::move(latest));
            }
        } catch (...) {
            failure = std::current_exception();
        }
        if (latest.valid()) latest.get();
        if (failure) std::rethrow_exception(failure);
    }

    /// A live input may stay silent for any time, and must not hold back an error.
    template <class Step>
    void or_stop_reading(const Step& step) {
        try {
            step();
        } catch (...) {
            input_.interrupt();
            throw;
        }
    }

    bool read(std::span<T> frame) {
        const std::size_t bytes = input_.read(std::as_writable_bytes(frame));
        if (bytes == frame_bytes()) {
            ++read_;
            return true;
        }
        if (bytes != 0) {
            throw Error(fmt::format(
                "{} ends inside a frame: {} bytes are left after {} of {} bytes ({}x{}x{}, {}-bit samples); "
                "check that the size and the pixel format are those of the source",
                input_.name(), bytes, count_of_frames(read_), frame_bytes(), shape_.width, shape_.height,
                shape_.channels, 8 * sizeof(T)));
        }
        if (read_ == 0)
            throw Error(fmt::format("{} is empty, so there is no frame to filter", input_.name()));
        return false;
    }

    void deliver(std::span<const T> source, std::span<const T> result) {
        if (validating_) {
            const Comparison comparison = compare_blur({source, shape_}, {result, shape_}, filter_);
            if (!comparison.passed())
                throw Error(
                    fmt::format("validation failed in frame {}: {}", written_ + 1, comparison.summary));
            worst_error_ = std::max(worst_error_, comparison.worst_error);
        }
        if (!output_.write(std::as_bytes(result))) {
            throw Error(fmt::format("the program that reads {} closed it after at most {}", output_.name(),
                                    count_of_frames(written_)));
        }
        ++written_;
    }

    const RawInput& input_;
    const RawOutput& output_;
    ImageShape shape_;
    BlurOptions filter_;
    bool validating_;
    std::uint64_t read_ = 0;
    std::uint64_t written_ = 0;
    double worst_error_ = 0;
};

}  // namespace

void filter_raw_frames(const DeviceGroup& group, const RawInput& input, const RawOutput& output,
                       const ImageShape& shape, RawSample sample, const BlurOptions& filter,
                       bool validating) {
    const auto run = [&]<class T>(T) { RawBlur<T>(input, output, shape, filter, validating).run(group); };
    if (sample == RawSample::uint8) run(std::uint8_t{});
    if (sample == RawSample::uint16) run(std::uint16_t{});
    if (sample == RawSample::float32) run(float{});
}

}  // namespace clarion::cli
