#pragma once

// The host's memory that a call names.

#include "intercept/call.hpp"

namespace clarion::intercept {

/// Rows of bytes. All but images and rectangles have one.
struct HostSpan {
    Param parameter{};
    std::uintptr_t begin = 0;
    std::array<std::size_t, 3> region{};  ///< Bytes, rows and slices.
    std::size_t row_pitch = 0;
    std::size_t slice_pitch = 0;
    bool is_written = false;

    /// From the first byte to the last; SIZE_MAX if that overflows.
    [[nodiscard]] std::size_t size() const;
};

/// Those that the call's arguments give a size to, which those of queries do not. Null pointers, empty
/// regions and SVM are left out.
std::vector<HostSpan> host_spans_of(const Call& call);

}  // namespace clarion::intercept
