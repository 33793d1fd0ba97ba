#pragma once

#include <string>
#include <vector>

namespace clarion::io {

struct Tick {
    double value = 0;
    std::string label;
};

enum class TickUnit { plain, longitude, latitude };

/// Round numbers from `low` to `high`, at least 1 / `parts` of that range apart. A range too narrow to hold
/// any gets its lower end.
std::vector<Tick> round_ticks(double low, double high, double parts, TickUnit unit = TickUnit::plain);

/// "113 to 1839", with enough digits to tell the two apart.
std::string range_label(double low, double high);

}  // namespace clarion::io
