#include "io/plot/canvas.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>

#include <numbers>

namespace clarion::io {

namespace {

constexpr std::size_t longest_text = 1000;  // In bytes, and far more than fits.

void check_cairo(cairo_status_t status) {
    if (status != CAIRO_STATUS_SUCCESS) {
        throw Error(fmt::format("cannot draw the map: {}", cairo_status_to_string(status)));
    }
}

}  // namespace

TextLine::TextLine(const std::string& text, Style style) {
    PangoContext* context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    // A desktop's settings may ask for coloured fringes, which suit only its own screen.
    cairo_font_options_t* options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    layout_.reset(pango_layout_new(context));
    g_object_unref(context);

    PangoFontDescription* font =
        pango_font_description_from_string(style == Style::title ? "Sans Bold 24px" : "Sans 16px");
    pango_layout_set_font_description(layout_.get(), font);
    pango_font_description_free(font);
    pango_layout_set_single_paragraph_mode(layout_.get(), TRUE);
    pango_layout_set_auto_dir(layout_.get(), FALSE);
    gchar* valid = g_utf8_make_valid(text.data(), static_cast<gssize>(std::min(text.size(), longest_text)));
    pango_layout_set_text(layout_.get(), valid, -1);
    g_free(valid);
}

int TextLine::width() const {
    int pixels = 0;
    pango_layout_get_pixel_size(layout_.get(), &pixels, nullptr);
    return pixels;
}

bool TextLine::has_all_glyphs() const {
    return pango_layout_get_unknown_glyphs_count(layout_.get()) == 0;
}

void TextLine::shorten_to(int pixels) {
    pango_layout_set_width(layout_.get(), pixels * PANGO_SCALE);
    pango_layout_set_ellipsize(layout_.get(), PANGO_ELLIPSIZE_END);
}

Canvas::Canvas(int width, int height)
    : surface_(cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height), cairo_surface_destroy),
      cairo_(cairo_create(surface_.get()), cairo_destroy) {
    check_cairo(cairo_status(cairo_.get()));
    fill({0, 0, width, height}, paper);
}

void Canvas::use(Colour colour, double opacity) {
    cairo_set_source_rgba(cairo_.get(), (colour >> 16) / 255.0, (colour >> 8 & 255) / 255.0,
                          (colour & 255) / 255.0, opacity);
}

void Canvas::fill(const Area& area, Colour colour, double opacity) {
    use(colour, opacity);
    cairo_rectangle(cairo_.get(), area.left, area.top, area.width, area.height);
    cairo_fill(cairo_.get());
}

void Canvas::fill(const Area& area, const std::function<Colour(double, double)>& colour_at) {
    cairo_surface_flush(surface_.get());
    auto* pixels = reinterpret_cast<Colour*>(cairo_image_surface_get_data(surface_.get()));
    const std::size_t stride = cairo_image_surface_get_stride(surface_.get()) / sizeof(Colour);
    for (int y = 0; y < area.height; ++y) {
        for (int x = 0; x < area.width; ++x) {
            pixels[(area.top + y) * stride + area.left + x] =
                colour_at((x + 0.5) / area.width, (y + 0.5) / area.height);
        }
    }
    cairo_surface_mark_dirty(surface_.get());
}

void Canvas::outline(const Area& area) {
    use(ink);
    cairo_set_line_width(cairo_.get(), 1);
    cairo_rectangle(cairo_.get(), area.left - 0.5, area.top - 0.5, area.width + 1, area.height + 1);
    cairo_stroke(cairo_.get());
}

void Canvas::ring(Spot centre, double radius) {
    const auto disc = [&](double size, Colour colour) {
        use(colour);
        cairo_new_path(cairo_.get());
        cairo_arc(cairo_.get(), centre.x, centre.y, size, 0, 2 * std::numbers::pi);
        cairo_fill(cairo_.get());
    };
    disc(radius, ink);
    disc(0.68 * radius, paper);
}

void Canvas::write(const TextLine& text, Spot spot, double share_left) {
    int width = 0;
    int height = 0;
    pango_layout_get_pixel_size(text.layout_.get(), &width, &height);
    use(ink);
    cairo_move_to(cairo_.get(), std::round(spot.x - share_left * width), std::round(spot.y - height / 2.0));
    pango_cairo_show_layout(cairo_.get(), text.layout_.get());
    cairo_new_path(cairo_.get());
}

std::string Canvas::png() const {
    check_cairo(cairo_status(cairo_.get()));
    std::string bytes;
    const auto append = [](void* target, const unsigned char* data, unsigned int length) {
        static_cast<std::string*>(target)->append(reinterpret_cast<const char*>(data), length);
        return CAIRO_STATUS_SUCCESS;
    };
    check_cairo(cairo_surface_write_to_png_stream(surface_.get(), append, &bytes));
    return bytes;
}

}  // namespace clarion::io
