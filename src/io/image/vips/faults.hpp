#pragma once

// What libvips and its decoders have to say, which they put in logs.

#include <filesystem>
#include <string>

#include "io/image/damage.hpp"

namespace clarion::io {

/// Keeps libvips' warnings off the terminal, and for check_logs_for_damage().
void capture_vips_warnings();

void clear_vips_logs();

/// The first line of libvips' error log; the later ones are its consequences.
std::string take_vips_error();

/// Some decoders only mention damage, and fill in grey or black. Throws an Error if one has.
void check_logs_for_damage(const std::filesystem::path& path);

}  // namespace clarion::io
