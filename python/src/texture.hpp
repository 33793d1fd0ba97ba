#pragma once

#include <clarion/context.hpp>

#include "array.hpp"

namespace clarion::python {

/// Python's Texture, with the shape and the dtype of the array that holds its pixels.
struct BoundTexture {
    Context context;
    Texture texture;
    Shape shape;
    Dtype dtype;
    bool normalised;

    /// "2d", "1d_array" and so on.
    [[nodiscard]] std::string_view kind() const;
};

/// Context.texture().
BoundTexture make_texture(const Context& context, nb::handle shape, nb::handle dtype, std::string_view kind,
                          std::optional<bool> normalised, std::optional<std::string_view> order,
                          std::string_view access);

}  // namespace clarion::python
