#include "checks/arguments/float_bits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/text.hpp"
#include "intercept/mirror/parameters.hpp"

namespace clarion::checks::arguments {

using namespace intercept;
using namespace common;

namespace {

struct Lane {
    std::int64_t integer = 0;
    double real = 0;
    bool is_single = false;
};

Lane read_lane(std::string_view bytes) {
    if (bytes.size() == sizeof(float)) {
        std::int32_t bits = 0;
        std::memcpy(&bits, bytes.data(), sizeof bits);
        return {bits, std::bit_cast<float>(bits), true};
    }
    std::int64_t bits = 0;
    std::memcpy(&bits, bytes.data(), sizeof bits);
    return {bits, std::bit_cast<double>(bits), false};
}

/// Such as 1e-40f. Among the smallest subnormals, most have a spelling that short by chance.
bool is_short_decimal(const Lane& lane) {
    constexpr std::int64_t smallest_telling = 5000;
    if (lane.integer < smallest_telling) return false;
    const std::string two_digits = fmt::format("{:.1e}", lane.real);
    // Without its point, so that the program's locale has no say in reading it.
    const std::string plain =
        fmt::format("{}{}e{}", two_digits[0], two_digits[2], std::stoi(two_digits.substr(4)) - 1);
    const double read = std::strtod(plain.c_str(), nullptr);
    return (lane.is_single ? static_cast<float>(read) : read) == lane.real;
}

/// An everyday integer is a subnormal if positive and a NaN if negative. The limits leave out the upper half
/// of the subnormals and the NaNs that hardware makes.
bool looks_like_integer(const Lane& lane) {
    const std::int64_t limit = std::int64_t{1} << (lane.is_single ? 22 : 32);
    return lane.integer != 0 && lane.integer > -limit && lane.integer < limit && !is_short_decimal(lane);
}

bool contains(std::string_view text, std::string_view word) {
    return text.find(word) != std::string_view::npos;
}

bool takes_bits_back(const Kernel& kernel, const channel::Parameter& parameter) {
    return std::ranges::any_of(std::array{"int", "uint", "long", "ulong"}, [&](const char* type) {
        return contains(kernel.code->source, fmt::format("as_{}({})", type, parameter.name));
    });
}

bool cares_for_odd_floats(const Kernel& kernel) {
    const std::string source = base::lowercase(kernel.code->source);
    return std::ranges::any_of(std::array{"denorm", "subnormal", "isnormal", "nextafter"},
                               [&](const char* word) { return contains(source, word); });
}

}  // namespace

std::optional<CallFault> integer_as_float_fault(const Kernel& kernel, std::size_t index,
                                                std::string_view bytes) {
    const channel::Parameter& parameter = kernel.parameters[index];
    const std::size_t width = parameter.float_size;
    if (width != sizeof(float) && width != sizeof(double)) return std::nullopt;
    // The last lane of four may be the padding of a three-element vector.
    const std::size_t lanes = bytes.size() / width == 4 ? 3 : bytes.size() / width;
    Lane suspect;
    for (std::size_t position = lanes; position-- > 0;) {
        const Lane lane = read_lane(bytes.substr(position * width, width));
        if (lane.integer == 0) continue;
        if (!looks_like_integer(lane)) return std::nullopt;
        suspect = lane;
    }
    if (suspect.integer == 0 || takes_bits_back(kernel, parameter)) return std::nullopt;
    const bool is_nan = std::isnan(suspect.real);
    if (is_nan ? contains(kernel.code->source, "isnan") : cares_for_odd_floats(kernel)) return std::nullopt;
    const char* type = suspect.is_single ? "float" : "double";
    return CallFault{
        .kind = "arg-type",
        .title = fmt::format("integer passed as a {}", type),
        .cause = fmt::format("{} got the bits of the integer {}, which the kernel reads as {}; pass a cl_{}",
                             describe_parameter(kernel, index), suspect.integer,
                             is_nan ? "NaN" : fmt::format("{:.2g}", suspect.real), type),
        .variant = std::to_string(index)};
}

}  // namespace clarion::checks::arguments
