#include "io/blur/frames.hpp"

#include <fmt/core.h>

#include <clarion/frame_stream.hpp>

#include <algorithm>
#include <future>
#include <utility>

#include "base/text.hpp"

namespace clarion::io {

namespace {

constexpr std::size_t raw_bytes_in_flight = std::size_t{2} << 30U;  // Unless one frame alone takes more.

std::string count_of_frames(std::uint64_t count) {
    return base::count_of(count, "whole frame");
}

/// The job, for samples of type T.
template <class T>
class FrameBlur : FrameJob {
public:
    explicit FrameBlur(const FrameJob& job) : FrameJob(job) {}

    std::optional<std::string> run() {
        const Context& first = devices.contexts().front();
        const bool fits = frame_bytes() <= first.device().max_allocation &&
                          2 * frame_bytes() * depth() <= first.device().global_memory / 2;
        if (devices.contexts().size() == 1 && fits) {
            stream_whole_frames(first);
        } else {
            filter_in_parts();
        }
        if (!validates) return std::nullopt;
        return fmt::format("{}, worst error {:.3g}", count_of_frames(written_), worst_error_);
    }

private:
    [[nodiscard]] std::size_t frame_bytes() const { return shape.size() * sizeof(T); }

    [[nodiscard]] std::size_t depth() const {
        return std::clamp<std::size_t>(raw_bytes_in_flight / (2 * frame_bytes()), 1,
                                       FrameStreamOptions{}.depth);
    }

    void stream_whole_frames(const Context& context) {
        FrameStream<T> stream(context, shape, [&](auto& in, auto& out) { blur(context, in, out, filter); },
                              {.depth = depth()});
        stream.run([&](std::span<T> next) { return read(next); },
                   [&](const auto& frame) { or_stop_reading([&] { deliver(frame.input, frame.output); }); });
    }

    /// For several devices, and for frames that go through in strips: blur() takes them from host memory.
    /// Each frame has a thread, which filters it when the devices are free and writes it in its turn.
    void filter_in_parts() {
        using Samples = std::unique_ptr<T[]>;  // Untouched until read, in case the size is mistaken.
        std::vector<Samples> memory(2 * depth());
        std::ranges::generate(memory, [&] { return std::make_unique_for_overwrite<T[]>(shape.size()); });
        std::mutex filtering;
        std::vector<std::shared_future<void>> delivered(depth());
        std::shared_future<void> latest;
        std::exception_ptr failure;
        try {
            for (std::size_t slot = 0;; slot = (slot + 1) % depth()) {
                if (delivered[slot].valid()) delivered[slot].get();
                const std::span<T> in(memory[2 * slot].get(), shape.size());
                const std::span<T> out(memory[2 * slot + 1].get(), shape.size());
                if (!read(in)) break;
                const auto finish = [&, in, out](std::shared_future<void> before) {
                    or_stop_reading([&] {
                        {
                            const std::scoped_lock lock(filtering);
                            blur(devices, ImageView<const T>{in, shape}, ImageView<T>{out, shape}, filter);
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
            input.interrupt();
            throw;
        }
    }

    bool read(std::span<T> frame) {
        const std::size_t bytes = input.read(std::as_writable_bytes(frame));
        if (bytes == frame_bytes()) {
            ++read_;
            return true;
        }
        if (bytes != 0) {
            throw Error(fmt::format(
                "{} ends inside a frame: {} bytes are left after {} of {} bytes ({}x{}x{}, {}-bit samples); "
                "check that the size and the pixel format are those of the source",
                input.name(), bytes, count_of_frames(read_), frame_bytes(), shape.width, shape.height,
                shape.channels, 8 * sizeof(T)));
        }
        if (read_ == 0) throw Error(fmt::format("{} is empty, so there is no frame to filter", input.name()));
        return false;
    }

    void deliver(std::span<const T> source, std::span<const T> result) {
        if (validates) {
            const Comparison comparison = compare_blur({source, shape}, {result, shape}, filter);
            if (!comparison.passed())
                throw Error(
                    fmt::format("validation failed in frame {}: {}", written_ + 1, comparison.summary));
            worst_error_ = std::max(worst_error_, comparison.worst_error);
        }
        if (!output.write(std::as_bytes(result))) {
            throw Error(fmt::format("the program that reads {} closed it after at most {}", output.name(),
                                    count_of_frames(written_)));
        }
        ++written_;
    }

    std::uint64_t read_ = 0;
    std::uint64_t written_ = 0;
    double worst_error_ = 0;
};

}  // namespace

std::optional<std::string> blur_frames(const FrameJob& job) {
    return dispatch<FrameSamples>(job.sample, [&]<class T>(T /*sample*/) { return FrameBlur<T>(job).run(); });
}

}  // namespace clarion::io
