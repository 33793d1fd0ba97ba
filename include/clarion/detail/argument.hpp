#pragma once

#include <clarion/buffer.hpp>
#include <clarion/detail/type.hpp>

#include <ranges>

namespace clarion::detail {

/// One argument of a launch with its type kept as data. It points into the caller's value.
struct Argument {
    enum class Kind { value, buffer, local, null, raw_memory, raw_sampler };

    Kind kind;
    Type type{};  // The value's own, or the elements'.
    const void* value = nullptr;
    const Memory* memory = nullptr;
    std::size_t local_count = 0;
};

template <class T>
Argument argument(const T& value) {
    static_assert(!std::is_pointer_v<T> && !std::is_array_v<T> &&
                      (!std::ranges::range<T> || (Element<T> && !std::ranges::view<T>)),
                  "a kernel cannot see host memory: pass a clarion::Buffer, from Context::upload()");
    static_assert(!std::is_same_v<T, bool>, "OpenCL has no bool arguments: pass an int");
    static_assert(Element<T>, "a kernel argument must be a Buffer, a Local or a trivially copyable value");
    return {.kind = Argument::Kind::value, .type = type_of<T>, .value = &value};
}

template <class T>
Argument argument(const Buffer<T>& buffer) {
    return {.kind = Argument::Kind::buffer, .type = type_of<T>, .memory = &Access::memory(buffer)};
}

template <class T>
Argument argument(const Local<T>& local) {
    return {.kind = Argument::Kind::local, .type = type_of<T>, .local_count = local.count};
}

inline Argument argument(std::nullptr_t) {
    return {.kind = Argument::Kind::null};
}

inline Argument argument(const cl_mem& handle) {
    return {.kind = Argument::Kind::raw_memory, .value = &handle};
}

inline Argument argument(const cl_sampler& handle) {
    return {.kind = Argument::Kind::raw_sampler, .value = &handle};
}

}  // namespace clarion::detail
