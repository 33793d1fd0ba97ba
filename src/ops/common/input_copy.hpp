#pragma once

#include <clarion/context.hpp>

#include <algorithm>
#include <cstring>
#include <memory>

#include "ops/common/parallel.hpp"

namespace clarion::detail {

/// A packed copy of `rows` rows of `length` bytes that start `stride` apart, for a shared job that runs in
/// place: other devices overwrite the original, and one that fails may leave it half done.
inline std::shared_ptr<const std::byte> copy_input(const Context& context, const std::byte* first,
                                                   std::size_t length, std::size_t rows = 1,
                                                   std::size_t stride = 0) {
    const std::size_t count = length * rows;
    const std::shared_ptr<std::byte> packed = context.host_scratch<std::byte>("input", count);
    const std::size_t threads = std::clamp<std::size_t>(count >> 21, 1, host_threads());
    on_threads(threads, [&](std::size_t thread) {
        const std::size_t end = count * (thread + 1) / threads;
        for (std::size_t at = count * thread / threads; at < end;) {
            const std::size_t run = std::min(end - at, length - at % length);
            std::memcpy(packed.get() + at, first + at / length * stride + at % length, run);
            at += run;
        }
    });
    return packed;
}

}  // namespace clarion::detail
