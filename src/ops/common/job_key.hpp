#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string>

namespace clarion::detail {

/// The same for sizes within about 9% of one another, whose speeds are close enough to be remembered as one.
template <class Number>
int size_class(Number size) {
    return static_cast<int>(std::lround(8 * std::log2(static_cast<double>(size) + 1)));
}

/// A ShareOptions::key from small numbers and enumerators. Formatting them would show in a tiny job's time.
template <class... Numbers>
std::string job_key(Numbers... numbers) {
    const std::array packed{static_cast<std::uint16_t>(numbers)...};
    return {reinterpret_cast<const char*>(packed.data()), sizeof packed};
}

}  // namespace clarion::detail
