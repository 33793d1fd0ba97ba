#pragma once

#include <clarion/context.hpp>

#include <cstring>
#include <mutex>
#include <utility>

#include "ops/common/parallel.hpp"

namespace clarion::detail {

struct InputCopyStore {
    std::mutex mutex;
    UnfilledArray<std::byte> memory{0};
};

/// Host memory for the input of a shared job that runs in place: other devices overwrite the original, and
/// one that fails may leave it half done. Fresh memory costs more than the copy, so the context keeps it.
class InputCopy {
public:
    InputCopy(const Context& context, std::size_t bytes) : store_(context.workspace<InputCopyStore>()) {
        swap_with_store();
        if (memory_.all().size() < bytes) memory_ = UnfilledArray<std::byte>(bytes);
    }

    InputCopy(const InputCopy&) = delete;
    InputCopy& operator=(const InputCopy&) = delete;

    ~InputCopy() {
        constexpr std::size_t most_kept = std::size_t{1} << 30;
        if (memory_.all().size() <= most_kept) swap_with_store();
    }

    /// Packs `rows` rows of `length` that start `stride` apart.
    template <class T>
    std::span<const T> fill(const T* first, std::size_t length, std::size_t rows = 1,
                            std::size_t stride = 0) {
        T* packed = reinterpret_cast<T*>(memory_.all().data());
        const std::size_t count = length * rows;
        const std::size_t threads = std::clamp<std::size_t>(count * sizeof(T) >> 21, 1, host_threads());
        on_threads(threads, [&](std::size_t thread) {
            const std::size_t end = count * (thread + 1) / threads;
            for (std::size_t at = count * thread / threads; at < end;) {
                const std::size_t run = std::min(end - at, length - at % length);
                std::memcpy(packed + at, first + at / length * stride + at % length, run * sizeof(T));
                at += run;
            }
        });
        return {packed, count};
    }

private:
    void swap_with_store() {
        const std::scoped_lock lock(store_.mutex);
        std::swap(memory_, store_.memory);
    }

    InputCopyStore& store_;
    UnfilledArray<std::byte> memory_;
};

}  // namespace clarion::detail
