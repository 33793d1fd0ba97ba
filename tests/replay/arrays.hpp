#pragma once

#include <cstring>

#include "replay/launch_spec.hpp"

namespace clarion::test {

/// Flat, unless a shape is given.
template <class T>
replay::SharedArray array_of(const std::vector<T>& values, const base::Shape& shape = {}) {
    const auto bytes = std::as_bytes(std::span(values));
    return std::make_shared<base::Array>(base::Array{
        {dtype_of<T>, shape.empty() ? base::Shape{values.size()} : shape}, {bytes.begin(), bytes.end()}});
}

template <class T>
replay::SharedArray zeros_of(const base::Shape& shape) {
    return array_of<T>({}, shape);
}

template <class T>
std::vector<T> values_in(const base::Array& array) {
    std::vector<T> values(array.bytes.size() / sizeof(T));
    std::memcpy(values.data(), array.bytes.data(), array.bytes.size());
    return values;
}

}  // namespace clarion::test
