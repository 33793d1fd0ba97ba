#pragma once

#include <clarion/context.hpp>

#include "replay/launch_spec.hpp"

namespace clarion::replay {

/// Always RGBA, which every device with images has. Missing channels read as OpenCL's own do: (0, 0, 1).
class RgbaImage {
public:
    /// Throws an ArgumentError for an array that no image2d_t holds.
    RgbaImage(const Context& context, const Storage& storage);

    [[nodiscard]] const Texture& texture() const { return texture_; }

    /// Writes the storage's contents.
    void restore() const;

    [[nodiscard]] base::Array download() const;

private:
    Storage storage_;
    std::size_t sample_bytes_ = 0;
    std::size_t pixel_bytes_ = 0;  // On the host.
    Texture texture_;
};

}  // namespace clarion::replay
