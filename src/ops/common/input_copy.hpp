#pragma once

#include <clarion/context.hpp>
#include <clarion/detail/host_memory.hpp>
#include <clarion/detail/threads.hpp>

#include <algorithm>
#include <memory>

namespace clarion::detail {

/// A packed copy of `rows` rows of `length` bytes that start `stride` apart, for a job that would overwrite
/// them too soon. A shared job does so even in place: a device that fails may leave its part half done.
inline std::shared_ptr<const std::byte> copy_input(const Context& context, const std::byte* first,
                                                   std::size_t length, std::size_t rows = 1,
                                                   std::size_t stride = 0) {
    const std::size_t count = length * rows;
    const std::shared_ptr<std::byte> packed = context.host_scratch<std::byte>("input", count);
    const std::size_t parts = std::clamp<std::size_t>(count >> 20U, 1, host_threads());
    for_each_task(parts, [&](std::size_t part) {
        const std::size_t begin = count * part / parts;
        gather({first, length, stride}, begin, {packed.get() + begin, count * (part + 1) / parts - begin});
    });
    return packed;
}

}  // namespace clarion::detail
