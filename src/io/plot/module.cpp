// Lays out a MapSheet and paints it.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "io/plot/canvas.hpp"
#include "io/plot/sheet.hpp"
#include "io/plot/ticks.hpp"

namespace clarion::io {

namespace {

// In pixels.
constexpr int margin = 20;
constexpr int title_height = 46;
constexpr int line_height = 28;
constexpr int tick_length = 6;
constexpr int label_distance = tick_length + 5;
constexpr int tick_distance = 70;
constexpr int bar_distance = 24;
constexpr int bar_width = 22;
constexpr int shortest_bar = 200;
constexpr int symbol_width = 22;
constexpr int key_distance = 26;
constexpr int dot_size = 2;

constexpr double dot_opacity = 0.5;

int widest_label(const std::vector<Tick>& ticks) {
    int widest = 0;
    for (const Tick& tick : ticks) widest = std::max(widest, TextLine(tick.label).width());
    return widest;
}

std::vector<Tick> upright_ticks(double low, double high, int height, TickUnit unit) {
    return round_ticks(low, high, std::clamp(1.0 * height / tick_distance, 2.0, 10.0), unit);
}

/// As many as leave room between their labels.
std::vector<Tick> level_ticks(const MapFrame& frame) {
    for (int parts = 10;; --parts) {
        auto ticks = round_ticks(frame.grid.x_min, frame.grid.x_max, parts,
                                 frame.lonlat ? TickUnit::longitude : TickUnit::plain);
        if (ticks.size() == 1) return ticks;
        const double distance = frame.across(ticks[1].value) - frame.across(ticks[0].value);
        if (distance >= std::max(tick_distance, widest_label(ticks) + 2 * margin)) return ticks;
        if (parts == 2) return {ticks.front()};
    }
}

/// Where a value lies on the colour scale; a constant lies in the middle.
double share_of_scale(const Overview& overview, double value) {
    return overview.low() == overview.high() ? 0.5
                                             : (value - overview.low()) / (overview.high() - overview.low());
}

struct KeyEntry {
    enum class Symbol { none, sample, no_value };
    Symbol symbol = Symbol::none;
    std::string text;

    [[nodiscard]] int indent() const { return symbol == Symbol::none ? 0 : symbol_width; }
    [[nodiscard]] int width() const { return indent() + TextLine(text).width() + key_distance; }
};

std::vector<KeyEntry> key_of(const MapFrame& frame, const MapPanel& panel) {
    const Overview& overview = panel.overview;
    const Marks& marks = panel.marks;
    std::string samples = base::count_of(marks.total, "sample");
    if (marks.inside < marks.total) samples = fmt::format("{} of {}", marks.inside, samples);
    if (marks.thinned) samples += ", thinned";
    std::vector<KeyEntry> key{{KeyEntry::Symbol::sample, samples}};
    if (overview.has_blanks()) key.push_back({KeyEntry::Symbol::no_value, "no value"});
    if (!overview.empty())
        key.push_back({.text = fmt::format("cell values {}", range_label(overview.low(), overview.high()))});
    if (frame.stretched) key.push_back({.text = "not to scale"});
    return key;
}

/// Draws panels that are all of one size, so that their maps line up.
class PanelPainter {
public:
    explicit PanelPainter(const MapSheet& sheet)
        : frame_(sheet.frame),
          x_ticks_(level_ticks(frame_)),
          y_ticks_(upright_ticks(frame_.grid.y_min, frame_.grid.y_max, frame_.height,
                                 frame_.lonlat ? TickUnit::latitude : TickUnit::plain)),
          bar_height_(std::max(frame_.height, shortest_bar)) {
        const int overhang = widest_label(x_ticks_) / 2;
        indent_ = margin + std::max(widest_label(y_ticks_) + label_distance, overhang);
        int contents = frame_.width + overhang;
        for (const MapPanel& panel : sheet.panels) {
            int key_width = 0;
            for (const KeyEntry& entry : key_of(frame_, panel)) key_width += entry.width();
            const int scale_width =
                bar_distance + bar_width + label_distance + widest_label(scale_ticks(panel));
            contents = std::max({contents, key_width - key_distance, frame_.width + scale_width});
        }
        width_ = indent_ + contents + margin;
    }

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const {
        return 2 * margin + title_height + bar_height_ + tick_length + 2 * line_height;
    }

    void paint(Canvas& canvas, const MapPanel& panel, int left, int top) const {
        const Area map{left + indent_, top + margin + title_height, frame_.width, frame_.height};
        TextLine title(panel.title, TextLine::Style::title);
        title.shorten_to(width_ - indent_ - margin);
        canvas.write(title, {1.0 * map.left, map.top - 0.6 * title_height});

        canvas.fill(map, [&](double across, double down) {
            const double value = panel.overview.at(across, down);
            return std::isnan(value) ? blank : viridis(share_of_scale(panel.overview, value));
        });
        paint_axes(canvas, map);
        paint_marks(canvas, panel, map);
        paint_scale(canvas, panel, {map.right() + bar_distance, map.top, bar_width, bar_height_});
        paint_key(canvas, panel, map.left, top + height() - margin - line_height / 3);
    }

private:
    [[nodiscard]] std::vector<Tick> scale_ticks(const MapPanel& panel) const {
        if (panel.overview.empty()) return {};
        return round_ticks(panel.overview.low(), panel.overview.high(), std::min(10, bar_height_ / 35));
    }

    /// The pixel of `length` that holds this place, though it be the very end.
    static int pixel_at(double place, int length) {
        return std::clamp(static_cast<int>(place), 0, length - 1);
    }

    void paint_axes(Canvas& canvas, const Area& map) const {
        canvas.outline(map);
        for (const Tick& tick : x_ticks_) {
            const int x = map.left + pixel_at(frame_.across(tick.value), map.width);
            canvas.fill({x, map.bottom(), 1, tick_length}, ink);
            canvas.write(TextLine(tick.label), {x + 0.5, map.bottom() + tick_length + line_height / 2.0},
                         0.5);
        }
        for (const Tick& tick : y_ticks_) {
            const int y = map.top + pixel_at(frame_.down(tick.value), map.height);
            canvas.fill({map.left - tick_length, y, tick_length, 1}, ink);
            canvas.write(TextLine(tick.label), {1.0 * map.left - label_distance, y + 0.5}, 1);
        }
    }

    static void paint_marks(Canvas& canvas, const MapPanel& panel, const Area& map) {
        for (const Spot& spot : panel.marks.spots) {
            if (panel.marks.ring_radius > 0) {
                canvas.ring({map.left + spot.x, map.top + spot.y}, panel.marks.ring_radius);
                continue;
            }
            const int x = pixel_at(spot.x - 0.5, map.width - 1);
            const int y = pixel_at(spot.y - 0.5, map.height - 1);
            const double beneath = panel.overview.at((x + 1.0) / map.width, (y + 1.0) / map.height);
            const bool on_dark = !std::isnan(beneath) && share_of_scale(panel.overview, beneath) < 0.3;
            canvas.fill({map.left + x, map.top + y, dot_size, dot_size}, on_dark ? paper : ink, dot_opacity);
        }
    }

    void paint_scale(Canvas& canvas, const MapPanel& panel, const Area& bar) const {
        const Overview& overview = panel.overview;
        if (overview.empty()) return;
        canvas.fill(bar, [&](double, double down) {
            return viridis(overview.low() == overview.high() ? 0.5 : 1 - down);
        });
        canvas.outline(bar);
        for (const Tick& tick : scale_ticks(panel)) {
            const int y =
                bar.top + pixel_at((1 - share_of_scale(overview, tick.value)) * bar.height, bar.height);
            canvas.fill({bar.right(), y, tick_length, 1}, ink);
            canvas.write(TextLine(tick.label), {1.0 * bar.right() + label_distance, y + 0.5});
        }
    }

    void paint_key(Canvas& canvas, const MapPanel& panel, int x, int y) const {
        for (const KeyEntry& entry : key_of(frame_, panel)) {
            if (entry.symbol == KeyEntry::Symbol::no_value) {
                const Area swatch{x, y - 7, 14, 14};
                canvas.fill(swatch, blank);
                canvas.outline(swatch);
            } else if (entry.symbol == KeyEntry::Symbol::sample && panel.marks.ring_radius > 0) {
                canvas.ring({x + 7.0, 1.0 * y}, panel.marks.ring_radius);
            } else if (entry.symbol == KeyEntry::Symbol::sample) {
                canvas.fill({x + 7, y - 1, dot_size, dot_size}, ink);
            }
            canvas.write(TextLine(entry.text), {1.0 * x + entry.indent(), 1.0 * y});
            x += entry.width();
        }
    }

    MapFrame frame_;
    std::vector<Tick> x_ticks_;
    std::vector<Tick> y_ticks_;
    int bar_height_;
    int indent_ = 0;
    int width_ = 0;
};

int rows_for(int panels, int across) {
    return (panels + across - 1) / across;
}

/// The number of panels in a row that lets a square page show them largest.
int panels_across(int panels, const PanelPainter& painter) {
    const auto longer_side = [&](int across) {
        return std::max(across * painter.width(), rows_for(panels, across) * painter.height());
    };
    int best = 1;
    for (int across = 2; across <= panels; ++across) {
        if (longer_side(across) < longer_side(best)) best = across;
    }
    return best;
}

bool can_write(const std::string& text) {
    return TextLine(text).has_all_glyphs();
}

std::string paint_png(const MapSheet& sheet) {
    const PanelPainter painter(sheet);
    const auto panels = static_cast<int>(sheet.panels.size());
    const int across = panels_across(panels, painter);
    Canvas canvas(across * painter.width(), rows_for(panels, across) * painter.height());
    for (int index = 0; index < panels; ++index) {
        painter.paint(canvas, sheet.panels[index], index % across * painter.width(),
                      index / across * painter.height());
    }
    return canvas.png();
}

}  // namespace

extern "C" const void* clarion_module() {
    static constexpr MapPainter painter{can_write, paint_png};
    return &painter;
}

}  // namespace clarion::io
