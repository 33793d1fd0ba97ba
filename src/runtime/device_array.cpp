#include <fmt/format.h>

#include <clarion/context.hpp>
#include <clarion/device_array.hpp>
#include <clarion/error.hpp>

#include <algorithm>
#include <bit>

namespace clarion {

namespace {

std::size_t element_count(DType dtype, const DeviceArray::Shape& shape) {
    if (dtype.size == 0) throw ArgumentError("an array cannot be of a type without a size");
    if (std::ranges::count(shape, 0) != 0) return 0;
    std::size_t count = 1;
    for (const std::size_t size : shape) {
        if (count > SIZE_MAX / size)
            throw ArgumentError(
                fmt::format("a Buffer of shape ({}) is larger than any memory", fmt::join(shape, ", ")));
        count *= size;
    }
    return count;
}

}  // namespace

DeviceArray::DeviceArray(Buffer<std::byte> bytes, DType dtype, Shape shape)
    : bytes_(std::move(bytes)), dtype_(dtype), shape_(std::move(shape)) {
    const std::size_t count = element_count(dtype_, shape_);
    if (count == size() && bytes_.size() % dtype_.size == 0) return;
    throw ArgumentError(fmt::format("a buffer of {} bytes is not an array of ({}) elements of {} bytes",
                                    bytes_.size(), fmt::join(shape_, ", "), dtype_.size));
}

DeviceArray DeviceArray::slice(std::size_t first, std::size_t count) const {
    if (shape_.empty()) throw ArgumentError("DeviceArray::slice(): the array has no axis");
    if (first > shape_[0] || count > shape_[0] - first) {
        throw ArgumentError(
            fmt::format("DeviceArray::slice(): {} entries from index {} do not fit in an axis of {}", count,
                        first, shape_[0]),
            CL_INVALID_VALUE);
    }
    const std::size_t entry_bytes = shape_[0] != 0 ? bytes_.size() / shape_[0] : 0;
    Shape shape = shape_;
    shape[0] = count;
    return {bytes_.slice(first * entry_bytes, count * entry_bytes), dtype_, std::move(shape)};
}

Event DeviceArray::fill(std::span<const std::byte> element) const {
    if (!std::has_single_bit(dtype_.size) || dtype_.size > sizeof(cl_double16)) {
        throw ArgumentError(
            fmt::format("fill(): OpenCL fills only with elements of 1, 2, 4, ... 128 bytes, but these have "
                        "{}; use write()",
                        dtype_.size));
    }
    if (element.size() != dtype_.size)
        throw ArgumentError(
            fmt::format("fill(): an element has {} bytes, but got {}", dtype_.size, element.size()));
    return bytes_.memory_.fill(element.data(), element.size());
}

DeviceArray Context::allocate(DType dtype, DeviceArray::Shape shape) const {
    Buffer<std::byte> bytes(detail::Memory::allocate(queue(), element_count(dtype, shape), dtype.size));
    return {std::move(bytes), dtype, std::move(shape)};
}

}  // namespace clarion
