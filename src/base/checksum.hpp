#pragma once

#include <cstdint>
#include <string_view>

namespace clarion::base {

/// 64-bit FNV-1a. Stored formats depend on it.
constexpr std::uint64_t checksum(std::string_view bytes) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    return hash;
}

/// Adds a number to a hash that is never stored.
constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t more) {
    hash = (hash ^ more) * 0x9e3779b97f4a7c15 + 1;
    return hash ^ (hash >> 32);
}

}  // namespace clarion::base
