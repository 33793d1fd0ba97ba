#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "checks/numeric/origin.h"
#include "instrumented/plugin.hpp"
#include "kernels/arithmetic.hpp"
#include "kernels/nan.hpp"
#include "kernels/origin.hpp"

namespace clarion::checks::numeric {

namespace {

using channel::Finding;
using instrumented::Fault;
using instrumented::Record;

constexpr std::string_view made_nan = "__CLARION_MADE_NAN";
constexpr std::string_view made_infinity = "__CLARION_MADE_INFINITY";
constexpr std::string_view stored = "__CLARION_STORED";

/// What __clarion_count_operands() was given.
struct Operands {
    explicit Operands(const Record& record)
        : bits{record.item[0], record.item[1], record.offset},
          size(record.size),
          lane(record.object_size),
          order(record.item[2]) {}

    std::array<std::uint64_t, 3> bits;
    std::uint64_t size;
    std::uint64_t lane;
    std::uint64_t order;
};

/// The inverse of __CLARION_ORDER.
std::string item_at(std::uint64_t order, const instrumented::Launch& launch) {
    std::array<std::uint64_t, 3> position{};
    order -= launch.offset[0] + launch.global[0] * (launch.offset[1] + launch.global[1] * launch.offset[2]);
    for (std::size_t axis = 0; axis < launch.dimensions; ++axis) {
        const std::uint64_t side = std::max<std::uint64_t>(launch.global[axis], 1);
        position[axis] = launch.offset[axis] + order % side;
        order /= side;
    }
    return fmt::format("work-item ({})", fmt::join(position, ", "));
}

float value_of_half(std::uint64_t bits) {
    const auto exponent = static_cast<int>(bits >> 10U & 31U);
    const auto fraction = static_cast<float>(bits & 1023U);
    const float magnitude = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                            : exponent == 0 ? std::ldexp(fraction, -24)
                                            : std::ldexp(1024 + fraction, exponent - 25);
    return (bits & 0x8000U) != 0 ? -magnitude : magnitude;
}

std::string float_text(std::uint64_t bits, std::uint64_t size) {
    const double value = size == 8   ? std::bit_cast<double>(bits)
                         : size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                     : value_of_half(bits);
    if (std::isnan(value)) return "NaN";
    // The shortest digits of the float 2147483648 are 2147483600, which an int would hold.
    const bool is_exact = size == 8 || (std::abs(value) >= 0x1p24 && std::abs(value) <= 0x1p64);
    return is_exact ? fmt::to_string(value) : fmt::to_string(static_cast<float>(value));
}

/// "3 / 0", "-(3)" or "pow(-1, 0.5)".
std::string operation_text(const rewrite::Site& site, std::span<const std::string> operands) {
    operands = operands.first(std::min<std::size_t>(site.constant, operands.size()));
    if (site.builtin.size() == 1 && operands.size() == 2)
        return fmt::format("{} {} {}", operands[0], site.builtin, operands[1]);
    return fmt::format("{}({})", site.builtin, fmt::join(operands, ", "));
}

std::string lane_type(const rewrite::Site& site) {
    return site.type.substr(0, site.type.find_first_of("12348"));
}

std::string lane_text(const rewrite::Site& site, const Operands& operands) {
    return lane_type(site) == site.type ? "" : fmt::format(" in lane {} of its {}", operands.lane, site.type);
}

std::optional<Finding> describe_arithmetic(const Fault& fault) {
    const rewrite::Site& site = fault.site;
    const Operands operands(fault.record);
    const bool is_unsigned = site.type.starts_with('u');
    std::vector<std::string> numbers;
    std::ranges::transform(operands.bits, std::back_inserter(numbers), [&](std::uint64_t bits) {
        return is_unsigned ? std::to_string(bits) : std::to_string(static_cast<std::int64_t>(bits));
    });
    const std::string lane = lane_text(site, operands);
    const auto finding = [&](const char* title, const std::string& deed) {
        return Finding{.kind = "arithmetic",
                       .title = title,
                       .line = site.line,
                       .message = item_at(operands.order, fault.launch) + " " + deed};
    };
    if (site.builtin.empty()) {
        return finding("float out of an integer's range",
                       fmt::format("converted {}{}, which no {} holds",
                                   float_text(operands.bits[0], operands.size), lane, lane_type(site)));
    }
    if (site.builtin.ends_with("24")) {
        return finding(
            "factor beyond 24 bits",
            fmt::format("multiplied {} by {}{} with {}, which takes {}", numbers[0], numbers[1], lane,
                        site.builtin, is_unsigned ? "0 to 16777215" : "-8388608 to 8388607"));
    }
    const std::string deed = "computed " + operation_text(site, numbers) + lane;
    if (site.constant == 2 && operands.bits[1] == 0) return finding("integer division by zero", deed);
    return finding("signed overflow", fmt::format("{}, which overflows {}", deed, lane_type(site)));
}

/// "with 0 / 0 in lane 2 of its float4".
std::string making_text(const rewrite::Site& site, const Operands& operands) {
    std::vector<std::string> numbers;
    std::ranges::transform(operands.bits, std::back_inserter(numbers),
                           [&](std::uint64_t bits) { return float_text(bits, operands.size); });
    if (site.builtin.empty()) return fmt::format("by converting {} to {}", numbers[0], site.type);
    if (site.type.empty()) {
        return fmt::format("with {}() of vectors whose largest lanes are {}", site.builtin,
                           fmt::join(std::span(numbers).first(site.constant), " and "));
    }
    return "with " + operation_text(site, numbers) + lane_text(site, operands);
}

/// The fault is counted at the site that made the value. `store` is a record of __CLARION_COUNT_DEPARTURE.
std::optional<Finding> describe_stored(const Fault& fault, const Operands& store) {
    const auto origin = static_cast<std::uint32_t>(fault.record.item[0]);
    const bool is_infinity = __CLARION_IS_INFINITY(origin);
    const std::map<std::size_t, Record> makings = fault.records_of(is_infinity ? made_infinity : made_nan);
    const auto making = makings.find(__CLARION_SITE_OF(origin));
    const rewrite::Site* stored_at = fault.site_numbered(store.bits[1]);
    if (making == makings.end() || stored_at == nullptr) return std::nullopt;

    const Operands operands(making->second);
    const std::string storing = store.order == operands.order
                                    ? "stored what came of it"
                                    : item_at(store.order, fault.launch) + " stored what came of one";
    return Finding{
        .kind = "nan",
        .title = is_infinity ? "infinity made and stored" : "NaN made and stored",
        .line = fault.site.line,
        .message = fmt::format("{} made {} {}, and {} {}", item_at(operands.order, fault.launch),
                               is_infinity ? "an infinity" : "a NaN", making_text(fault.site, operands),
                               storing, instrumented::at_line(stored_at->line))};
}

std::optional<Finding> describe_store(const Fault& fault) {
    const Operands store(fault.record);
    return store.bits[0] == __CLARION_SHARED ? std::nullopt : describe_stored(fault, store);
}

/// A value that went to other work-items matters if one of them stored such a value.
std::optional<Finding> describe_passing(const Fault& fault) {
    const std::map<std::size_t, Record> stores = fault.records_of(stored);
    if (stores.contains(__CLARION_SITE_OF(static_cast<std::uint32_t>(fault.record.item[0]))))
        return std::nullopt;
    for (const auto& [site, record] : stores) {
        if (const Operands store(record); store.bits[0] == __CLARION_SHARED)
            return describe_stored(fault, store);
    }
    return std::nullopt;
}

std::optional<Finding> say_nothing(const Fault& /*fault*/) {
    return std::nullopt;
}

}  // namespace

instrumented::Plugin make_host_plugin() {
    return {
        .subject = "arithmetic",
        .device_code = std::string(kernels::arithmetic).append(kernels::origin).append(kernels::nan),
        .faults = {{"__CLARION_ARITHMETIC", describe_arithmetic},
                   {made_nan, say_nothing},
                   {made_infinity, say_nothing},
                   {stored, describe_store},
                   {"__CLARION_PASSED_ON", describe_passing}},
        .prepare = [](instrumented::Launch&, instrumented::Setup& setup) { setup.bind("zero", cl_uint{0}); }};
}

}  // namespace clarion::checks::numeric
