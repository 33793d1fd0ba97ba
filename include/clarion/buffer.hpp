#pragma once

#include <clarion/detail/host_memory.hpp>
#include <clarion/detail/memory.hpp>
#include <clarion/event.hpp>

#include <bit>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace clarion {

class Context;

namespace detail {
class KernelState;
}

/// What can be copied to a device byte for byte.
template <class T>
concept Element = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !std::is_const_v<T> &&
                  !std::is_same_v<T, bool> && !std::is_same_v<T, long double>;

/// A contiguous array on the host: a vector, an array or a span.
template <class R>
concept HostArray =
    std::ranges::contiguous_range<R> && std::ranges::sized_range<R> && Element<std::ranges::range_value_t<R>>;

/// An array on a device, made by a Context. Copies share the array. Sizes and offsets count elements.
/// Transfers to and from the host are complete when they return.
template <Element T>
class Buffer {
public:
    using value_type = T;

    Buffer() = default;
    /// For the library's own use. Call Context::allocate() or Context::upload().
    explicit Buffer(detail::Memory memory) : memory_(std::move(memory)) {
        memory_.require_multiple_of(sizeof(T));
    }

    /// The number of elements.
    [[nodiscard]] std::size_t size() const noexcept { return memory_.size() / sizeof(T); }
    /// Whether there are no elements.
    [[nodiscard]] bool empty() const noexcept { return size() == 0; }

    /// `count` of these elements from `first` on. It shares their memory, and keeps all of that alive.
    ///
    /// A slice may start anywhere. Where that is not a multiple of Device::buffer_alignment bytes, each
    /// launch works on a copy, which is written back unless the parameter is const.
    [[nodiscard]] Buffer slice(std::size_t first, std::size_t count) const {
        return Buffer(memory_.slice(first, count, sizeof(T)));
    }

    /// All the memory that this is a slice of, for a library or a kernel that takes an offset.
    [[nodiscard]] Buffer<std::byte> whole() const { return Buffer<std::byte>(memory_.whole()); }
    /// Where this slice starts in whole(), in bytes.
    [[nodiscard]] std::size_t offset_bytes() const noexcept { return memory_.offset(); }

    /// Whether they have a byte in common, be it through slices or through borrowed memory.
    template <class U>
    [[nodiscard]] bool overlaps(const Buffer<U>& other) const noexcept {
        return memory_.overlaps(other.memory_);
    }

    /// Whether they are the very same bytes.
    template <class U>
    [[nodiscard]] bool coincides_with(const Buffer<U>& other) const noexcept {
        return memory_.coincides_with(other.memory_);
    }

    /// The same memory, with its transfers, fills and copies in another queue of its context.
    [[nodiscard]] Buffer on(const Context& queue) const { return Buffer(memory_.on(queue)); }

    /// Waits for the device, and returns the elements.
    [[nodiscard]] std::vector<T> download() const {
        std::vector<T> values = detail::fresh_vector<T>(size());
        read(values);
        return values;
    }

    /// Fills `values` from the elements that start at `first`.
    Event read(std::span<T> values, std::size_t first = 0) const {
        return memory_.read(values.data(), values.size(), first, sizeof(T));
    }

    /// Overwrites the elements that start at `first`.
    Event write(std::span<const T> values, std::size_t first = 0) const {
        return memory_.write(values.data(), values.size(), first, sizeof(T));
    }

    /// As read(), for `rows` rows of `length` that are packed here and start `stride` apart in `values`.
    Event read_rows(std::span<T> values, std::size_t length, std::size_t rows, std::size_t stride) const {
        return memory_.read_rows(values.data(), values.size_bytes(),
                                 {length * sizeof(T), rows, stride * sizeof(T)});
    }

    /// The reverse of read_rows().
    Event write_rows(std::span<const T> values, std::size_t length, std::size_t rows,
                     std::size_t stride) const {
        return memory_.write_rows(values.data(), values.size_bytes(),
                                  {length * sizeof(T), rows, stride * sizeof(T)});
    }

    /// Overwrites the first `count` elements with no array on the host, as for a conversion. Several threads
    /// call `fill(first, std::span<T> part)` at once, with parts of their own.
    template <class Fill>
    Event write_with(std::size_t count, const Fill& fill) const {
        return memory_.write(detail::Flow::whole<T>(count, fill), 0);
    }

    /// The reverse, with `take(first, std::span<const T> part)`. `destination` is as for a Pipeline's output.
    template <class Take>
    Event read_with(std::size_t count, const Take& take, std::span<std::byte> destination = {}) const {
        return memory_.read(detail::Flow::whole<const T>(count, take, destination), 0);
    }

    /// Sets every element to `value`, without waiting.
    Event fill(const T& value) const {
        static_assert(std::has_single_bit(sizeof(T)) && sizeof(T) <= 128,
                      "OpenCL fills only with elements of 1, 2, 4, ... 128 bytes");
        return memory_.fill(&value, sizeof(T));
    }

    /// Copies every element to the start of `destination`, on the device. The two may overlap.
    Event copy_to(const Buffer& destination) const { return memory_.copy_to(destination.memory_); }

    /// Waits for the device, and makes the host memory behind Context::borrow() current.
    void sync_to_host() const { memory_.sync_to_host(); }

    /// Whether kernels find the first element on a multiple of `bytes`, up to 64. Only borrowed memory may
    /// not be.
    [[nodiscard]] bool is_aligned_to(std::size_t bytes) const noexcept {
        return memory_.host_address() % bytes == 0;
    }

    /// The same bytes under another element type, for a kernel that means to read them so.
    template <Element U>
    [[nodiscard]] Buffer<U> as() const {
        return Buffer<U>(memory_);
    }

    /// The OpenCL buffer, valid while a copy of this Buffer lives; null when empty. A slice's is a
    /// sub-buffer, so it throws an ArgumentError for one that does not start on a multiple of
    /// Device::buffer_alignment.
    [[nodiscard]] cl_mem handle() const { return memory_.handle(); }

private:
    template <Element>
    friend class Buffer;
    friend class Context;
    friend class DeviceArray;
    friend class detail::KernelState;

    detail::Memory memory_;
};

/// The argument for a `local T*` parameter: `count` elements for each work-group.
template <Element T>
struct Local {
    std::size_t count;
};

}  // namespace clarion
