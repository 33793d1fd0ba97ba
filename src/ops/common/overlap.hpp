#pragma once

#include <functional>
#include <memory>
#include <span>

namespace clarion::detail {

template <class T>
bool overlap(std::span<const T> read, std::span<T> written) {
    const std::less<const T*> before;
    return before(read.data(), std::to_address(written.end())) &&
           before(written.data(), std::to_address(read.end()));
}

}  // namespace clarion::detail
