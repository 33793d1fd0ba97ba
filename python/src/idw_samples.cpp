#include "idw_samples.hpp"

#include <fmt/core.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>

#include "device_choice.hpp"
#include "gil.hpp"

namespace clarion::python {

namespace {

/// Nothing for "auto".
std::optional<double> power_from(const Role& role, nb::handle given) {
    if (nb::isinstance<nb::str>(given)) {
        if (nb::cast<std::string_view>(given) == "auto") return std::nullopt;
    } else if (double power = 0; nb::try_cast(given, power)) {
        return power;
    }
    role.refuse(fmt::format("must be a number or 'auto', but is {}", nb::repr(given).c_str()));
}

std::span<const double> doubles_in(const Array& array) {
    return {static_cast<const double*>(array.data()), array.size()};
}

nb::object cross_validate(const HostSamples& samples, IdwSettings& settings, const DeviceChoice& device) {
    const PowerChoice choice = without_gil([&] {
        const DeviceGroup group = device.idle_group();
        if (settings.chooses_power)
            return idw_best_power(group, samples.view(), settings.options, settings.progress);
        return PowerChoice{settings.options.power,
                           idw_cross_validate(group, samples.view(), settings.options, settings.progress)};
    });
    nb::list columns;
    for (const ColumnErrors& column : choice.errors)
        columns.append(nb::make_tuple(column.rmse, column.mae, column.bias, column.count, column.skipped));
    return nb::module_::import_("clarion._cross_validation")
        .attr("from_columns")(choice.power, choice.at_limit, columns,
                              tuple_of(samples.shape_of_values().subspan(1)));
}

nb::object leave_one_out(const HostSamples& samples, IdwSettings& settings, const DeviceChoice& device) {
    std::vector<double> predictions = without_gil([&] {
        const DeviceGroup group = device.idle_group();
        if (settings.chooses_power) samples.choose_power(group, settings);
        return idw_leave_one_out(group, samples.view(), settings.options, settings.progress);
    });
    return Array::owning(std::move(predictions), samples.shape_of_values()).object();
}

void define_on_samples(nb::module_& module, const char* call, decltype(&leave_one_out) run, const char* doc) {
    using namespace nb::literals;
    module.def(
        call,
        [call, run](nb::handle points, nb::handle values, nb::handle power, double smoothing,
                    nb::handle neighbors, std::optional<double> radius, nb::handle min_points, bool lonlat,
                    std::string_view precision, std::string_view method, std::string_view kernel_shape,
                    nb::handle progress, nb::handle device) {
            IdwSettings settings(call, power, smoothing, neighbors, radius, min_points, lonlat, precision,
                                 method, kernel_shape, progress);
            nb::object places = nb::borrow(points);
            if (is_data_frame(points)) {
                places = nb::module_::import_("clarion._inputs")
                             .attr("sample_places")(call, points, values, lonlat);
            }
            return run(HostSamples(call, places, values), settings, DeviceChoice({call, "device"}, device));
        },
        "points"_a, "values"_a, nb::kw_only(), "power"_a = 2.0, "smoothing"_a = 0.0,
        "neighbors"_a = nb::none(), "radius"_a = nb::none(), "min_points"_a = 1, "lonlat"_a = false,
        "precision"_a = "single", "method"_a = "auto", "kernel_shape"_a = "auto", "progress"_a = nb::none(),
        "device"_a = nb::none(), doc);
}

}  // namespace

IdwSettings::IdwSettings(std::string_view call, nb::handle power, double smoothing, nb::handle neighbors,
                         std::optional<double> radius, nb::handle min_points, bool lonlat,
                         std::string_view precision, std::string_view method, std::string_view kernel_shape,
                         nb::handle given_progress)
    : options{.power = power_from({call, "power"}, power).value_or(IdwOptions{}.power),
              .smoothing = smoothing,
              .precision = enum_from<Precision>({call, "precision"}, precision, {"single", "double"}),
              .kernel_shape = kernel_shape_from(call, kernel_shape),
              .neighbors = neighbors.is_none() ? 0 : size_from({call, "neighbors"}, neighbors),
              .radius = radius.value_or(IdwOptions{}.radius),
              .min_points = size_from({call, "min_points"}, min_points),
              .lonlat = lonlat,
              .method = enum_from<IdwMethod>({call, "method"}, method, {"auto", "direct", "fast"})},
      chooses_power(nb::isinstance<nb::str>(power)),
      progress(interruptible({call, "progress"}, given_progress)) {}

std::size_t columns_of_samples(std::string_view call, Sizes points, Sizes values) {
    if (points.size() != 2 || (points[1] != 2 && points[1] != 3)) {
        Role{call, "points"}.refuse(fmt::format(
            "must have the shape (n, 2) or (n, 3), but has {}; make it with np.column_stack([x, y])",
            shape_text(points)));
    }
    if (values.empty() || values[0] != points[0]) {
        Role{call, "values"}.refuse(
            fmt::format("must have the shape ({0},) or ({0}, columns), a row for each point, but has {1}",
                        points[0], shape_text(values)));
    }
    std::size_t columns = 1;
    for (const std::size_t size : values.subspan(1)) columns *= size;
    return columns;
}

HostSamples::HostSamples(std::string_view call, nb::handle points, nb::handle values)
    : points_(Array::doubles({call, "points"}, points)),
      values_(Array::doubles({call, "values"}, values, /*mask_means_nan=*/true)) {
    const std::size_t columns = columns_of_samples(call, points_.shape(), values_.shape());
    view_ = {doubles_in(points_), doubles_in(values_), points_.shape()[1], columns};
}

void HostSamples::choose_power(const DeviceGroup& group, IdwSettings& settings) const {
    const PowerChoice choice =
        idw_best_power(group, view_, settings.options, [&](double done) { settings.progress(done / 2); });
    settings.options.power = choice.power;
    settings.progress = [whole = std::move(settings.progress)](double done) { whole((1 + done) / 2); };
    if (!choice.at_limit) return;
    warn(
        fmt::format("power='auto' chose {}, an end of the range tried, {} to {}; one beyond it may do better",
                    choice.power, min_chosen_idw_power, max_chosen_idw_power));
}

bool is_data_frame(nb::handle given) {
    return !is_ndarray(given) && nb::hasattr(given, "columns");
}

void bind_cross_validation(nb::module_& module) {
    define_on_samples(module, "idw_leave_one_out", leave_one_out, doc::idw_leave_one_out);
    define_on_samples(module, "idw_cross_validate", cross_validate, doc::idw_cross_validate);
}

}  // namespace clarion::python
