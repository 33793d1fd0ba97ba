#include "io/array/array.hpp"

#include <CL/cl_half.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace clarion::io {

namespace {

/// An array's scalars in a type that the host has.
class HostNumbers {
public:
    explicit HostNumbers(const Array& array) {
        const Scalar scalar = array.item.scalar == Scalar::record ? Scalar::uint8 : array.item.scalar;
        const std::size_t size = DType::of(scalar).size;
        numbers = {DType::of(scalar), array.bytes.data(), array.bytes.size() / size};
        if (scalar != Scalar::float16) return;
        for (std::size_t i = 0; i < numbers.size; ++i) widened_.push_back(cl_half_to_float(at<cl_half>(i)));
        numbers = {dtype_of<float>, widened_.data(), widened_.size()};
    }

    template <class T>
    [[nodiscard]] T at(std::size_t index) const {
        T value;
        std::memcpy(&value, static_cast<const std::byte*>(numbers.data) + index * sizeof(T), sizeof(T));
        return value;
    }

    AnySpan numbers{};

private:
    std::vector<float> widened_;
};

Shape without_ones(Shape shape) {
    std::erase(shape, 1);
    return shape;
}

}  // namespace

std::size_t ArrayLayout::byte_count() const {
    if (std::ranges::count(shape, 0) > 0) return 0;
    std::size_t count = item.size;
    for (const std::size_t length : shape) {
        if (count > max_array_bytes / length)
            throw Error(
                fmt::format("{} is over the limit of {} GiB", describe(*this), max_array_bytes >> 30U));
        count *= length;
    }
    return count;
}

Shape ArrayLayout::scalar_shape() const {
    Shape whole = shape;
    if (const std::size_t parts = item.lanes(); parts > 1) whole.push_back(parts);
    return whole;
}

std::string dtype_name(Scalar scalar) {
    constexpr std::array names{"int8",  "uint8",  "int16",   "uint16",  "int32",  "uint32",
                               "int64", "uint64", "float16", "float32", "float64"};
    return names.at(static_cast<std::size_t>(scalar) - static_cast<std::size_t>(Scalar::int8));
}

std::string shape_text(const Shape& shape) {
    return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

std::string describe(const ArrayLayout& layout) {
    const DType item = layout.item;
    return fmt::format("a {} array of {}", shape_text(layout.shape),
                       item.scalar == Scalar::record ? fmt::format("{}-byte records", item.size)
                       : item.lanes() > 1            ? fmt::format("complex{}", 8 * item.size)
                                                     : dtype_name(item.scalar));
}

std::string as_text(const Array& array) {
    const HostNumbers values(array);
    const Shape shape = array.scalar_shape();
    const std::size_t row = array.item.scalar == Scalar::record ? array.item.size
                            : shape.empty()                     ? 1
                                                                : shape.back();
    std::string text;
    for (std::size_t i = 0; i < values.numbers.size; ++i) {
        text +=
            dispatch(values.numbers.dtype, [&]<class T>(T) { return fmt::format("{}", +values.at<T>(i)); });
        text += (i + 1) % row == 0 ? '\n' : ' ';
    }
    return text;
}

Comparison compare_arrays(const Array& actual, const Array& expected, Tolerance tolerance) {
    const HostNumbers got(actual);
    const HostNumbers wanted(expected);
    const Shape ours = without_ones(actual.scalar_shape());
    const Shape theirs = without_ones(expected.scalar_shape());
    const bool has_records = actual.item.scalar == Scalar::record || expected.item.scalar == Scalar::record;
    if (got.numbers.size != wanted.numbers.size ||
        (!has_records && ours.size() > 1 && theirs.size() > 1 && ours != theirs)) {
        throw Error(
            fmt::format("the result is {}, but the reference is {}", describe(actual), describe(expected)));
    }
    if (actual.item.scalar == Scalar::float16) tolerance.ulps <<= 13U;  // The bits that a float has more.
    return compare(got.numbers, wanted.numbers, tolerance);
}

}  // namespace clarion::io
