#pragma once

#include <clarion/context.hpp>
#include <clarion/type_name.hpp>

#include <string>

namespace clarion {

/// One number on a device, as reduce() gives it. map() and reduce() take it as a single number, and so need
/// not wait for it; a Buffer of one element is an array to them. Copies share the memory.
template <KernelNumber T>
class DeviceScalar {
public:
    /// Allocates a number with an unspecified value.
    explicit DeviceScalar(const Context& context) : buffer_(context.allocate<T>(1)) {}

    /// The same memory. Throws an ArgumentError unless that is one element.
    explicit DeviceScalar(Buffer<T> buffer) : buffer_(std::move(buffer)) {
        if (buffer_.size() == 1) return;
        throw ArgumentError("a DeviceScalar is one element, but the Buffer has " +
                            std::to_string(buffer_.size()));
    }

    /// Waits for the device, and returns the number.
    [[nodiscard]] T download() const {
        T value{};
        buffer_.read({&value, 1});
        return value;
    }

    /// The same memory, to write or to pass to a kernel.
    [[nodiscard]] const Buffer<T>& buffer() const noexcept { return buffer_; }

    /// The same memory with no dimensions, for launch_map() and launch_reduce().
    [[nodiscard]] DeviceArray array() const { return {buffer_.template as<std::byte>(), dtype_of<T>, {}}; }

private:
    Buffer<T> buffer_;
};

}  // namespace clarion
