#pragma once

#include <pango/pangocairo.h>

#include <functional>
#include <memory>
#include <string>

#include "io/plot/colours.hpp"
#include "io/plot/sheet.hpp"

namespace clarion::io {

struct Area {
    int left = 0;
    int top = 0;
    int width = 0;
    int height = 0;

    [[nodiscard]] int right() const { return left + width; }
    [[nodiscard]] int bottom() const { return top + height; }
};

/// One line of plain text. Bytes that are not UTF-8 show as U+FFFD.
class TextLine {
public:
    enum class Style { label, title };

    explicit TextLine(const std::string& text, Style style = Style::label);

    [[nodiscard]] int width() const;
    [[nodiscard]] bool has_all_glyphs() const;

    /// Ends it with an ellipsis if it is wider.
    void shorten_to(int pixels);

private:
    friend class Canvas;
    std::unique_ptr<PangoLayout, decltype(&g_object_unref)> layout_{nullptr, g_object_unref};
};

/// White paper to draw on with ink.
class Canvas {
public:
    Canvas(int width, int height);

    void fill(const Area& area, Colour colour, double opacity = 1);

    /// Asks for the colour at each pixel's centre, given as shares of the area's width and height.
    void fill(const Area& area, const std::function<Colour(double across, double down)>& colour_at);

    /// A line around the outside.
    void outline(const Area& area);

    void ring(Spot centre, double radius);

    /// The text is centred on `spot.y`, with this share of its width to the left of `spot.x`.
    void write(const TextLine& text, Spot spot, double share_left = 0);

    [[nodiscard]] std::string png() const;

private:
    void use(Colour colour, double opacity = 1);

    std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)> surface_;
    std::unique_ptr<cairo_t, decltype(&cairo_destroy)> cairo_;
};

}  // namespace clarion::io
