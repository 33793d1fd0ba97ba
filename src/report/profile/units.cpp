#include "report/profile/units.hpp"

#include <fmt/format.h>

namespace clarion::report::profile {

std::string time_text(Nanoseconds time) {
    constexpr std::array units{"us", "ms", "s"};
    double value = static_cast<double>(time) / 1000;
    std::size_t unit = 0;
    for (; value >= 999.5 && unit + 1 < units.size(); ++unit) value /= 1000;
    return fmt::format("{:.{}f} {}", value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0, units[unit]);
}

std::string size_text(std::uint64_t bytes) {
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
    auto value = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; value >= 1024 && unit + 1 < units.size(); ++unit) value /= 1024;
    return value < 999.5 ? fmt::format("{:.3g} {}", value, units[unit])
                         : fmt::format("{:.0f} {}", value, units[unit]);
}

std::string range_text(std::span<const std::uint64_t> sizes) {
    return fmt::to_string(fmt::join(sizes, "x"));
}

double bytes_a_second(std::uint64_t bytes, Nanoseconds time) {
    return time > 0 ? static_cast<double>(bytes) * 1e9 / static_cast<double>(time) : 0;
}

}  // namespace clarion::report::profile
