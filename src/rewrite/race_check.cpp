// What an access is to the search for races. twin/races.cl is its other half.

#include <fmt/core.h>

#include "rewrite/touch.hpp"

namespace clarion::check {

namespace {

/// OpenCL C 1.2 has no atomic load, so programs read through a volatile pointer. A compare-and-exchange is
/// made to follow a read that may be stale.
const char* role_in_races(const Touch& touch) {
    switch (touch.use) {
        case Use::read: return touch.is_volatile ? "__CLARION_ATOMIC_READ" : "__CLARION_PLAIN_READ";
        case Use::atomic_read:
        case Use::compare_exchange: return "__CLARION_ATOMIC_READ";
        case Use::atomic_write:
        case Use::atomic_update: return "__CLARION_ATOMIC_WRITE";
        default: return "__CLARION_PLAIN_WRITE";
    }
}

}  // namespace

std::string race_check(const Touch& touch, const std::string& place, std::uint64_t earlier) {
    const std::string value = touch.value.empty()
                                  ? "0, 0, 0"
                                  : fmt::format("(__private const uchar*)&{} + {}, {}, {}", touch.value,
                                                earlier, touch.value_size - earlier, touch.value_step);
    return fmt::format("__clarion_check_races({}, {}, {})", place, role_in_races(touch), value);
}

}  // namespace clarion::check
