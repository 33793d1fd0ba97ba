// What an access is to the search for uninitialised reads. twin/uninit.cl is its other half.

#include <fmt/core.h>

#include "rewrite/touch.hpp"

namespace clarion::check {

std::string uninit_check(const Touch& touch, const std::string& place) {
    const bool reads = touch.use != Use::write && touch.use != Use::atomic_write;
    return fmt::format("__clarion_check_written({}, {}, {})", place, reads, writes(touch.use));
}

}  // namespace clarion::check
