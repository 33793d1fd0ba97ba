#include "replay/difference.hpp"

#include <CL/cl_half.h>
#include <fmt/core.h>

#include <cstring>

#include "captured/pixels.hpp"

namespace clarion::replay {

namespace {

template <class T>
T load(const std::byte* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

/// In a type that the host has: halves become floats in `widened`.
AnySpan host_numbers(Scalar scalar, std::span<const std::byte> bytes, std::vector<float>& widened) {
    const DType lane = DType::of(scalar);
    if (scalar != Scalar::float16) return {lane, bytes.data(), bytes.size() / lane.size};
    for (std::size_t at = 0; at + lane.size <= bytes.size(); at += lane.size)
        widened.push_back(cl_half_to_float(load<cl_half>(&bytes[at])));
    return {dtype_of<float>, widened.data(), widened.size()};
}

DType lane_of(const Window& window) {
    return DType::of(window.element.lanes() == 0 ? Scalar::uint8 : window.element.scalar);
}

std::string number_at(const Window& window, const std::byte* bytes) {
    if (window.element.lanes() == 0) return fmt::format("{:#04x}", load<std::uint8_t>(bytes));
    if (window.element.scalar == Scalar::float16)
        return fmt::format("{}", cl_half_to_float(load<cl_half>(bytes)));
    return dispatch(window.element, [&]<class T>(T) { return fmt::format("{}", +load<T>(bytes)); });
}

/// "element 5, lane 2" or "pixel (3, 1), channel 0".
std::string place_of(const Window& window, std::size_t byte) {
    const std::size_t size = window.element.size;
    if (size == 0) return fmt::format("byte {}", byte);
    std::string place = fmt::format("element {}", byte / size);
    if (const auto& image = window.image) {
        const std::size_t row = byte / row_pitch_of(*image);
        byte %= row_pitch_of(*image);
        place = fmt::format("pixel ({}, {}{})", byte / size, row % image->region[1],
                            image->region[2] > 1 ? fmt::format(", {}", row / image->region[1]) : "");
    }
    const std::size_t lanes = window.element.lanes();
    if (lanes == 1) return place;
    const std::string_view part = lanes == 0 ? "byte" : window.image ? "channel" : "lane";
    return fmt::format("{}, {} {}", place, part, byte % size / lane_of(window).size);
}

/// Afterwards `actual` has the recorded bytes there, so that no later window judges them again.
Comparison settle_window(std::span<std::byte> actual, std::span<const std::byte> recorded,
                         const Window& window, const Tolerance& tolerance) {
    const DType lane = lane_of(window);
    const std::size_t size = window.size - window.size % lane.size;
    actual = actual.subspan(window.offset, size);
    recorded = recorded.subspan(window.offset, size);
    for (std::size_t at = 3 * lane.size; window.has_padding && at < size; at += window.element.size)
        std::memcpy(&actual[at], &recorded[at], lane.size);
    if (size == 0 || std::memcmp(actual.data(), recorded.data(), size) == 0) return {};

    const bool has_numbers = window.element.lanes() > 0;
    Comparison found =
        compare_numbers(lane.scalar, actual, lane.scalar, recorded, has_numbers ? tolerance : Tolerance{});
    if (!found.passed()) {
        const std::size_t at = found.first_mismatch * lane.size;
        found.summary = fmt::format("{}, {}: got {}, recorded {}; ", window.subject, place_of(window, at),
                                    number_at(window, &actual[at]), number_at(window, &recorded[at]));
        found.summary += has_numbers
                             ? fmt::format("{} of {} {} values differ, by up to {:.3g}", found.mismatches,
                                           found.count, lane.kernel_name(), found.worst_error)
                             : fmt::format("{} of {} bytes differ", found.mismatches, found.count);
        if (lane.size == 1 && !window.image) found.summary += "; if it holds another type, name that";
    }
    std::ranges::copy(recorded, actual.begin());
    return found;
}

}  // namespace

Comparison compare_windows(std::vector<std::byte> actual, std::span<const std::byte> recorded,
                           std::span<const Window> windows, const Tolerance& tolerance) {
    if (std::memcmp(actual.data(), recorded.data(), actual.size()) == 0) return {};
    std::vector<Window> all(windows.begin(), windows.end());
    all.push_back(
        {windows.empty() ? "SVM that no argument points into" : "the memory around " + windows[0].subject, 0,
         actual.size()});
    double worst = 0;
    for (const Window& window : all) {
        Comparison found = settle_window(actual, recorded, window, tolerance);
        if (!found.passed()) return found;
        worst = std::max(worst, found.worst_error);
    }
    return {.worst_error = worst, .summary = fmt::format("worst error {:.3g}", worst)};
}

Comparison compare_numbers(Scalar actual_scalar, std::span<const std::byte> actual, Scalar expected_scalar,
                           std::span<const std::byte> expected, Tolerance tolerance) {
    if (actual_scalar == Scalar::float16) tolerance.ulps <<= 13U;  // The bits that a float has more.
    std::array<std::vector<float>, 2> widened;
    return compare(host_numbers(actual_scalar, actual, widened[0]),
                   host_numbers(expected_scalar, expected, widened[1]), tolerance);
}

}  // namespace clarion::replay
