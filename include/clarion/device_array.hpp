#pragma once

#include <clarion/buffer.hpp>
#include <clarion/dtype.hpp>

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace clarion {

/// An array on a device whose element type and shape are values, packed in C order. It is to Buffer<T> what a
/// NumPy array is to a std::vector, and is made by Context::allocate(dtype, shape). Copies share the memory.
class DeviceArray {
public:
    /// The length of each axis.
    using Shape = std::vector<std::size_t>;

    DeviceArray() = default;

    /// The same memory, in one dimension.
    template <Element T>
    DeviceArray(const Buffer<T>& buffer)
        : bytes_(buffer.template as<std::byte>()), dtype_(dtype_of<T>), shape_{buffer.size()} {}

    /// Throws an ArgumentError unless these elements take exactly these bytes.
    DeviceArray(Buffer<std::byte> bytes, DType dtype, Shape shape);

    /// The type of the elements.
    [[nodiscard]] DType dtype() const noexcept { return dtype_; }
    /// The length of each axis.
    [[nodiscard]] const Shape& shape() const noexcept { return shape_; }

    /// The number of elements.
    [[nodiscard]] std::size_t size() const noexcept { return bytes_.size() / dtype_.size; }

    /// The same memory as bytes, to transfer: `array.bytes().write(std::as_bytes(values))`.
    [[nodiscard]] const Buffer<std::byte>& bytes() const noexcept { return bytes_; }

    /// The same memory with its type. Throws an ArgumentError unless that is T; `bytes().as<T>()` does not.
    template <Element T>
    [[nodiscard]] Buffer<T> as() const {
        return dispatch<TypeList<T>>(dtype_, [&](const T& /*zero*/) { return bytes_.as<T>(); });
    }

    /// `count` entries of the first axis from `first` on, such as rows of a matrix. See Buffer::slice().
    [[nodiscard]] DeviceArray slice(std::size_t first, std::size_t count) const;

    /// The same memory in another queue. See Buffer::on().
    [[nodiscard]] DeviceArray on(const Context& queue) const { return {bytes_.on(queue), dtype_, shape_}; }

    /// Sets every element to these bytes, of which OpenCL takes 1, 2, 4, ... 128.
    Event fill(std::span<const std::byte> element) const;

private:
    Buffer<std::byte> bytes_;
    DType dtype_ = dtype_of<std::byte>;
    Shape shape_{0};
};

}  // namespace clarion
