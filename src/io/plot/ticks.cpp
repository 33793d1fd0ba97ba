#include "io/plot/ticks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace clarion::io {

namespace {

int decimal_exponent(double number) {
    return static_cast<int>(std::floor(std::log10(number)));
}

/// With its last digit worth 10^`last_digit`, in the notation that suits numbers up to `largest`.
std::string number_label(double value, int last_digit, double largest) {
    if (value == 0) return "0";
    if (largest >= 1e-4 && largest < 1e9) return fmt::format("{:.{}f}", value, std::max(0, -last_digit));
    return fmt::format("{:.{}e}", value,
                       std::max(0, decimal_exponent(std::abs(value) * (1 + 1e-15)) - last_digit));
}

std::string degree_label(double value, int last_digit, TickUnit unit) {
    if (unit == TickUnit::longitude) value = std::remainder(value, 360);
    const char* sides = unit == TickUnit::longitude ? "EW" : "NS";
    std::string label = number_label(std::abs(value), last_digit, 180).append("°");
    if (value != 0 && std::abs(value) != 180) label += sides[value < 0 ? 1 : 0];
    return label;
}

bool has_digits_to_spare(double low, double high) {
    return high - low > std::max(1e-13 * std::max(std::abs(low), std::abs(high)), 1e-305);
}

}  // namespace

std::vector<Tick> round_ticks(double low, double high, double parts, TickUnit unit) {
    std::vector<Tick> ticks;
    if (has_digits_to_spare(low, high)) {
        const double least_step = (high - low) / parts;
        int exponent = decimal_exponent(least_step);
        const double lead = least_step / std::pow(10.0, exponent);
        if (lead > 5) ++exponent;
        double step = std::pow(10.0, exponent) * (lead <= 1 || lead > 5 ? 1 : lead <= 2 ? 2 : 5);
        if (unit != TickUnit::plain && step > 10) step = 30 * std::ceil(least_step / 30);

        const double slack = 1e-9;  // An end that is round but for its last digit gets its tick.
        const double first = std::ceil(low / step - slack);
        for (int index = 0; first + index <= high / step + slack; ++index) {
            const double value = (first + index) * step;
            ticks.push_back(
                {value, unit == TickUnit::plain
                            ? number_label(value, exponent, std::max(std::abs(low), std::abs(high)))
                            : degree_label(value, exponent, unit)});
        }
    }
    if (ticks.empty()) ticks.push_back({low, fmt::format("{}{}", low, unit == TickUnit::plain ? "" : "°")});
    return ticks;
}

std::string range_label(double low, double high) {
    if (low == high) return fmt::format("{} throughout", low);
    if (!has_digits_to_spare(low, high)) return fmt::format("{} to {}", low, high);
    const auto label = [&](double end) {
        // An end that is small beside the range keeps two digits, so that it does not pass for zero.
        const double size = std::abs(end);
        const int own_digit = end == 0 ? 0 : decimal_exponent(size) - 1;
        return number_label(end, std::min(decimal_exponent(high - low) - 2, own_digit), size);
    };
    return fmt::format("{} to {}", label(low), label(high));
}

}  // namespace clarion::io
