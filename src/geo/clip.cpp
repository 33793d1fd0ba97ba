#include "geo/clip.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "geo/crs.hpp"

namespace clarion::geo {

namespace {

io::Polygons polygons_in(const std::filesystem::path& path) {
    const io::Gis& gdal = io::load<io::Gis>();
    try {
        if (!std::filesystem::exists(path)) throw Error("No such file or directory");
        return gdal.read_polygons(path);
    } catch (const Error& error) {
        throw Error(fmt::format("--clip: {}: {}", path.string(), error.what()));
    }
}

bool are_on_globe(const io::Polygons& polygons) {
    return std::ranges::all_of(polygons.rings, [](const io::Ring& ring) {
        // Outlines of the world overshoot the poles by their rounding.
        return std::ranges::all_of(
            ring.corners, [](const auto& corner) { return is_on_globe(corner[0], corner[1] * 0.999); });
    });
}

}  // namespace

Clip::Clip(const std::filesystem::path& path, const Inputs& inputs, io::Notify notify)
    : notify_(std::move(notify)),
      file_(path.string()),
      dimensions_(inputs.known.coordinates.names.size()),
      in_degrees_(inputs.is_grid_in_degrees()) {
    const io::Polygons polygons = polygons_in(path);
    region_ = Region(polygons.rings);
    std::optional<io::Crs> of_places = inputs.grid_crs();
    if (!of_places && (inputs.lonlat || inputs.known.is_named_in_degrees)) of_places = wgs84();
    const bool is_geographic = polygons.crs && polygons.crs->kind == io::Crs::Kind::geographic;
    // GeoJSON that names no system claims degrees, which its numbers can disprove.
    if (!of_places || !polygons.crs || (is_geographic && !are_on_globe(polygons))) {
        if (of_places || polygons.crs)
            notify_(fmt::format("{}: it is taken to be in the system of the result", file_));
        return;
    }
    in_degrees_ = is_geographic;
    if (io::load<io::Gis>().same_crs(*of_places, *polygons.crs)) return;
    from_to_.emplace(*of_places, *polygons.crs);
    from_to_->first.heights.reset();
    io::load<io::Gis>().transform(from_to_->first, from_to_->second, {}, 2);  // Fails before the work.
}

std::size_t Clip::blank_outside(std::vector<double> places, std::span<double> values) const {
    if (from_to_) io::load<io::Gis>().transform(from_to_->first, from_to_->second, places, dimensions_);
    const std::size_t count = places.size() / dimensions_;
    std::size_t outside = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const double x = places[i * dimensions_];
        const double y = places[i * dimensions_ + 1];
        if (region_.contains(x, y) ||
            (in_degrees_ && (region_.contains(x - 360, y) || region_.contains(x + 360, y))))
            continue;
        const std::size_t columns = values.size() / count;
        std::ranges::fill(values.subspan(i * columns, columns), std::numeric_limits<double>::quiet_NaN());
        ++outside;
    }
    return outside;
}

void Clip::report(std::size_t outside, std::size_t targets) const {
    if (outside == targets) {
        throw Error(
            fmt::format("--clip: no target is inside the polygons of {}; if they are in another system "
                        "than the samples, give both their own, the samples with --crs",
                        file_));
    }
    if (outside > 0)
        notify_(fmt::format("{} of {} targets are outside {}, and got no value", outside, targets, file_));
}

}  // namespace clarion::geo
