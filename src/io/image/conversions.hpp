#pragma once

// Changes to a row's samples that leave their meaning as it is.

#include "io/image/facts.hpp"

namespace clarion::io {

/// Moves the alpha band behind the others, where the filter takes it to be. The samples have `sample_bytes`.
void move_alpha_last(std::byte* row, const ImageFacts& page, std::size_t sample_bytes);

/// Moves it back, and brings white-is-zero samples and the kind of alpha to what the format has.
void prepare_for_file(std::byte* row, const ImageFacts& page, ImageFormat format);

}  // namespace clarion::io
