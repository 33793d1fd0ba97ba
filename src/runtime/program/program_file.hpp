#pragma once

#include <clarion/device.hpp>

#include <cstdint>
#include <filesystem>

#include "runtime/program/signature.hpp"

namespace clarion::detail {

inline constexpr std::size_t max_program_file_size = std::size_t{1} << 30U;

/// A built program as it is saved and cached. docs/formats.md gives the layout.
struct ProgramFile {
    std::string target;  ///< build_target() of the device that it was built for.
    std::string log;
    std::vector<Signature> signatures;
    std::string code;  ///< Empty in the cache where the driver's own holds it.

    bool operator==(const ProgramFile&) const = default;
};

/// The device and driver, by name and version: code runs where this text is the same.
std::string build_target(const Device& device);

std::string encode(const ProgramFile& file);

/// Throws an Error, which calls the bytes `name`, if they are foreign, damaged or from a later release.
ProgramFile decode(std::string_view bytes, std::string_view name);

}  // namespace clarion::detail
