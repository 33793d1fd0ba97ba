#include <fmt/core.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <clarion/idw.hpp>

#include <chrono>

#include "array.hpp"
#include "device_choice.hpp"
#include "gil.hpp"

namespace clarion::python {

namespace {

std::span<const double> numbers_of(const Array& doubles) {
    return {static_cast<const double*>(doubles.data()), doubles.size()};
}

Samples samples_of(const Array& points, const Array& values) {
    const Sizes shape = points.shape();
    if (shape.size() != 2 || (shape[1] != 2 && shape[1] != 3)) {
        Role{"idw", "points"}.refuse(fmt::format(
            "must have the shape (n, 2) or (n, 3), but has {}; make it with np.column_stack([x, y])",
            shape_text(shape)));
    }
    if (values.shape().empty() || values.shape()[0] != shape[0]) {
        Role{"idw", "values"}.refuse(
            fmt::format("must have the shape ({0},) or ({0}, columns), a row for each point, but has {1}",
                        shape[0], shape_text(values.shape())));
    }
    std::size_t columns = 1;
    for (const std::size_t size : values.shape().subspan(1)) columns *= size;
    return {numbers_of(points), numbers_of(values), shape[1], columns};
}

/// Called without the GIL. Taking that may take milliseconds, so it is done only now and then.
Progress interruptible(nb::handle progress) {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::milliseconds interval{50};
    return [progress, interval, next = Clock::now() + interval](double share_done) mutable {
        if (Clock::now() < next && (share_done < 1 || progress.is_none())) return;
        check_signals();
        if (!progress.is_none()) {
            const nb::gil_scoped_acquire gil;
            if (gil) progress(share_done);
        }
        next = Clock::now() + interval;
    };
}

nb::object interpolate(nb::handle given_points, nb::handle given_values, nb::handle given_targets,
                       const IdwOptions& options, nb::handle progress, const DeviceChoice& device) {
    const Array points = Array::doubles({"idw", "points"}, given_points);
    const Array values = Array::doubles({"idw", "values"}, given_values, /*mask_means_nan=*/true);
    const Samples samples = samples_of(points, values);
    const auto run = [&](const auto& where) {
        return without_gil(
            [&] { return idw(device.idle_group(), samples, where, options, interruptible(progress)); });
    };
    const auto shaped = [&](std::vector<double> results, Shape shape) {
        shape.insert(shape.end(), values.shape().begin() + 1, values.shape().end());
        return Array::owning(std::move(results), shape).object();
    };

    const Role role{"idw", "targets"};
    if (nb::isinstance<Grid>(given_targets)) {
        const auto& grid = nb::cast<const Grid&>(given_targets);
        if (samples.dimensions != 2)
            role.refuse("is a Grid, but the points are in 3D; pass an array of shape (..., 3)");
        return shaped(run(grid), {grid.height, grid.width});
    }
    const Array places = Array::doubles(role, given_targets);
    const Sizes shape = places.shape();
    if (shape.empty() || shape.back() != points.shape()[1]) {
        role.refuse(fmt::format("must be a Grid or, like the points, have the shape (..., {}), but has {}",
                                samples.dimensions, shape_text(shape)));
    }
    const Targets targets{numbers_of(places)};
    // With no targets, the rest is checked even on a machine that has no driver.
    const bool needs_device = places.size() != 0 || !device.is_default();
    return shaped(needs_device ? run(targets) : reference::idw(samples, targets, options),
                  {shape.begin(), shape.end() - 1});
}

nb::object call_idw(nb::handle points, nb::handle values, nb::handle targets, double power, double smoothing,
                    nb::handle neighbors, std::optional<double> radius, nb::handle min_points, bool lonlat,
                    std::string_view precision, std::string_view method, std::string_view kernel_shape,
                    nb::handle progress, nb::handle device) {
    const IdwOptions options{
        .power = power,
        .smoothing = smoothing,
        .precision = enum_from<Precision>({"idw", "precision"}, precision, {"single", "double"}),
        .kernel_shape = kernel_shape_from("idw", kernel_shape),
        .neighbors =
            neighbors.is_none() ? 0 : static_cast<std::size_t>(count_from({"idw", "neighbors"}, neighbors)),
        .radius = radius.value_or(IdwOptions{}.radius),
        .min_points = static_cast<std::size_t>(count_from({"idw", "min_points"}, min_points)),
        .lonlat = lonlat,
        .method = enum_from<IdwMethod>({"idw", "method"}, method, {"auto", "direct", "fast"})};
    if (!progress.is_none() && PyCallable_Check(progress.ptr()) == 0)
        Role{"idw", "progress"}.refuse_type("a function of the share that is done", progress);
    const DeviceChoice choice({"idw", "device"}, device);
    const auto has_columns = [](nb::handle given) {
        return !is_ndarray(given) && nb::hasattr(given, "columns");
    };
    if (!has_columns(points) && !has_columns(targets))
        return interpolate(points, values, targets, options, progress, choice);
    const nb::object paired =
        nb::module_::import_("clarion._inputs").attr("paired_by_name")(points, values, targets, lonlat);
    return interpolate(paired[0], values, paired[1], options, progress, choice);
}

void make_grid(Grid* self, double x_min, double y_min, double x_max, double y_max, nb::handle width,
               nb::handle height) {
    new (self) Grid{x_min,
                    y_min,
                    x_max,
                    y_max,
                    static_cast<std::size_t>(count_from({"Grid", "width"}, width)),
                    static_cast<std::size_t>(count_from({"Grid", "height"}, height))};
}

nb::tuple fields_of(const Grid& grid) {
    return nb::make_tuple(grid.x_min, grid.y_min, grid.x_max, grid.y_max, grid.width, grid.height);
}

nb::object centres_of(const Grid& self) {
    const Shape shape{self.height, self.width, 2};
    return Array::owning(without_gil([&] { return cell_centres(self); }), shape).object();
}

}  // namespace

void bind_idw(nb::module_& module) {
    using namespace nb::literals;
    nb::class_<Grid>(module, "Grid",
                     "A north-up raster over an extent, evaluated at its cell centres, top row first.")
        .def("__init__", make_grid, "x_min"_a, "y_min"_a, "x_max"_a, "y_max"_a, "width"_a, "height"_a)
        .def_ro("x_min", &Grid::x_min)
        .def_ro("y_min", &Grid::y_min)
        .def_ro("x_max", &Grid::x_max)
        .def_ro("y_max", &Grid::y_max)
        .def_ro("width", &Grid::width)
        .def_ro("height", &Grid::height)
        .def("cell_centres", centres_of, "The x and y of every cell, in the shape (height, width, 2).")
        .def(
            "__eq__",
            [](const Grid& self, const Grid& other) { return fields_of(self).equal(fields_of(other)); },
            nb::is_operator())
        .def("__hash__", [](const Grid& self) { return nb::hash(fields_of(self)); })
        .def("__reduce__", [](const Grid& self) { return nb::make_tuple(nb::type<Grid>(), fields_of(self)); })
        .def("__repr__", [](const Grid& self) {
            return fmt::format("clarion.Grid{}", nb::repr(fields_of(self)).c_str());
        });

    module.def("idw", call_idw, "points"_a, "values"_a, "targets"_a, nb::kw_only(), "power"_a = 2.0,
               "smoothing"_a = 0.0, "neighbors"_a = nb::none(), "radius"_a = nb::none(), "min_points"_a = 1,
               "lonlat"_a = false, "precision"_a = "single", "method"_a = "auto", "kernel_shape"_a = "auto",
               "progress"_a = nb::none(), "device"_a = nb::none(),
               R"(Shepard interpolation, with the weight (distance**2 + smoothing**2) ** (-power / 2).

`points` is (n, 2) or (n, 3). `values` is (n,) or (n, columns), NaN or masked where one is missing. `targets` is
(..., 2), (..., 3) or a Grid. The result is float64, of the shape (...) or (height, width), then the columns.
The columns of DataFrames are paired by name.

Only the `neighbors` nearest samples count, and only those within `radius`; fewer than `min_points` give NaN.
With `lonlat`, x and y are degrees and distances are great-circle metres.
`precision`: "single" (within 1e-5 of a column's range) or "double" (1e-12). `method`: "auto", "direct" or "fast".
`progress` is called with the share that is done, and may raise to stop the call.)");
}

}  // namespace clarion::python
