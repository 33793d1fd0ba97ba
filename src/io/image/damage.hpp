#pragma once

#include <algorithm>

#include "base/file_error.hpp"

namespace clarion::io {

using base::fail_to;

inline bool holds_any(std::string_view message, std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(
        phrases, [&](std::string_view phrase) { return message.find(phrase) != std::string_view::npos; });
}

/// In the words of libjpeg, libpng and libtiff's codecs. Their other warnings are about tags and old habits.
inline bool tells_of_damage(std::string_view warning) {
    return holds_any(warning, {"Corrupt JPEG data", "Premature ", "Inconsistent progression",
                               "Improper JPEG strip", "incorrect data check", "Not enough data",
                               "Not enough image data", "bytes to avoid buffer overrun",
                               "due to lack of data", "Bad code word", "Line length mismatch"});
}

[[noreturn]] inline void fail_as_damaged(const std::filesystem::path& name, std::string_view evidence) {
    fail_to("read", name, fmt::format("it is damaged or cut short ({})", evidence));
}

/// For a decoder's error. That means damage, unless it speaks of what the library or the machine lacks.
[[noreturn]] inline void fail_to_decode(const std::filesystem::path& name, std::string_view library,
                                        std::string_view error) {
    if (holds_any(error, {"no decode delegate"}))
        fail_to("read", name, "it is not an image in a format that Clarion reads");
    if (holds_any(error, {"Invalid strip byte count 0,", "Invalid tile byte count 0,",
                          ": 0: Invalid tile byte count"}))
        fail_to("read", name,
                "some of its blocks were never written; if it is meant to be sparse, fill it with "
                "gdal_translate");
    if (holds_any(error, {"nsupported", "not supported", "not implemented", "not configured", "missing codec",
                          "not compiled", "too large", "llocat", "of memory", "limit", "assword"}))
        fail_to("read", name, fmt::format("{} cannot decode it ({})", library, error));
    fail_as_damaged(name, error);
}

}  // namespace clarion::io
