#pragma once

#include <clarion/idw.hpp>

#include <string>
#include <vector>

#include "io/module.hpp"
#include "io/plot/marks.hpp"
#include "io/plot/overview.hpp"

namespace clarion::io {

struct MapPanel {
    std::string title;
    Overview overview;
    Marks marks;
};

/// All that a map picture shows.
struct MapSheet {
    MapFrame frame;
    std::vector<MapPanel> panels;
};

class MapPainter {
public:
    static constexpr Module module{"pango", "Pango", "libpango1.0-dev", "CLARION_WITH_PANGO"};

    virtual ~MapPainter() = default;

    /// Whether the installed fonts have all of its characters.
    [[nodiscard]] virtual bool can_write(const std::string& text) const = 0;

    [[nodiscard]] virtual std::string png(const MapSheet& sheet) const = 0;
};

}  // namespace clarion::io
