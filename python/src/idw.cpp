#include <fmt/core.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <clarion/idw_arrays.hpp>

#include <numeric>

#include "buffer.hpp"
#include "device_choice.hpp"
#include "gil.hpp"
#include "idw_samples.hpp"

namespace clarion::python {

namespace {

const Role idw_targets_role{"idw", "targets"};
const Role idw_out_role{"idw", "out"};

bool is_float_or_double(const Dtype& dtype) {
    return dtype.type == dtype_of<float> || dtype.type == dtype_of<double>;
}

/// An argument's numbers, where they lie if they are packed floats or doubles, and else as a copy.
class Numbers {
public:
    Numbers(const Role& role, nb::handle given, bool mask_means_nan = false)
        : buffer_(BoundArray::in(given)) {
        if (buffer_ != nullptr && is_float_or_double(buffer_->dtype)) return;
        const bool is_floats = is_ndarray(given) && !nb::hasattr(given, "mask") &&
                               Dtype::of_number(Scalar::float32).object.equal(given.attr("dtype"));
        host_ = is_floats ? Array::input(role, given).packed() : Array::doubles(role, given, mask_means_nan);
    }

    /// Null unless the argument is one.
    [[nodiscard]] const BoundArray* buffer() const { return buffer_; }
    [[nodiscard]] Sizes shape() const { return host_ ? host_->shape() : buffer_->array.shape(); }
    [[nodiscard]] bool may_overlap(const Array& other) const { return host_ && host_->may_overlap(other); }

    [[nodiscard]] IdwInput input() const {
        if (!host_) return buffer_->array;
        if (host_->dtype().type == dtype_of<float>)
            return std::span(static_cast<const float*>(host_->data()), host_->size());
        return std::span(static_cast<const double*>(host_->data()), host_->size());
    }

private:
    const BoundArray* buffer_;
    std::optional<Array> host_;
};

IdwOutput output_in(const Array& packed) {
    if (packed.dtype().type == dtype_of<float>)
        return std::span(static_cast<float*>(packed.data()), packed.size());
    return std::span(static_cast<double*>(packed.data()), packed.size());
}

SampleArrays samples_of(const Numbers& points, const Numbers& values) {
    const std::size_t columns = columns_of_samples("idw", points.shape(), values.shape());
    return {points.input(), values.input(), points.shape()[1], columns};
}

/// The one that is named, or else that of `out`, or else float64.
Dtype result_dtype(nb::handle named, nb::handle out) {
    if (named.is_none() && out.is_none()) return Dtype::of_number(Scalar::float64);
    const Role role = named.is_none() ? idw_out_role : Role{"idw", "dtype"};
    const BoundArray* buffer = BoundArray::in(out);
    Dtype dtype = !named.is_none()    ? Dtype::from(role, named)
                  : buffer != nullptr ? buffer->dtype
                                      : Array::output(role, out).dtype();
    if (!is_float_or_double(dtype))
        role.refuse(fmt::format("must be float32 or float64, but is {}", dtype.name()));
    return dtype;
}

/// The samples and the targets of a call.
class IdwArguments {
public:
    IdwArguments(nb::handle points, nb::handle values, nb::handle targets)
        : points_({"idw", "points"}, points),
          values_({"idw", "values"}, values, /*mask_means_nan=*/true),
          samples_(samples_of(points_, values_)) {
        if (nb::isinstance<Grid>(targets)) {
            grid_ = nb::cast<Grid>(targets);
            if (samples_.dimensions != 2)
                idw_targets_role.refuse(
                    "is a Grid, but the points are in 3D; pass an array of shape (..., 3)");
            return;
        }
        const Sizes shape = scattered_.emplace(idw_targets_role, targets).shape();
        if (shape.empty() || shape.back() != samples_.dimensions) {
            idw_targets_role.refuse(
                fmt::format("must be a Grid or, like the points, have the shape (..., {}), but has {}",
                            samples_.dimensions, shape_text(shape)));
        }
    }

    [[nodiscard]] bool has_targets() const {
        return !scattered_ || std::ranges::count(scattered_->shape(), 0) == 0;
    }

    /// Throws for a job that is too large, before its memory is asked for.
    [[nodiscard]] Shape result_shape() const {
        Shape shape{grid_.height, grid_.width};
        if (scattered_) {
            shape.assign(scattered_->shape().begin(), scattered_->shape().end() - 1);
            idw_result_size(std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies()),
                            samples_.columns);
        } else {
            idw_result_size(grid_, samples_.columns);
        }
        shape.insert(shape.end(), values_.shape().begin() + 1, values_.shape().end());
        return shape;
    }

    [[nodiscard]] std::vector<const Numbers*> inputs() const {
        std::vector all{&points_, &values_};
        if (scattered_) all.push_back(&*scattered_);
        return all;
    }

    /// Without the GIL.
    void interpolate(const DeviceGroup& group, const IdwOutput& results, const IdwOptions& options,
                     const Progress& progress) const {
        if (scattered_) return idw_into(group, samples_, scattered_->input(), results, options, progress);
        idw_into(group, samples_, grid_, results, options, progress);
    }

private:
    Numbers points_;
    Numbers values_;
    SampleArrays samples_;
    Grid grid_;
    std::optional<Numbers> scattered_;
};

nb::object interpolate(nb::handle points, nb::handle values, nb::handle targets, IdwSettings& settings,
                       const Dtype& dtype, nb::handle out, const DeviceChoice& device) {
    const IdwArguments arguments(points, values, targets);
    const Shape shape = arguments.result_shape();
    std::vector<const BoundArray*> buffers{BoundArray::in(out)};
    for (const Numbers* input : arguments.inputs()) buffers.push_back(input->buffer());
    std::erase(buffers, nullptr);

    const auto run_into = [&](const IdwOutput& results) {
        std::optional<HostSamples> to_choose_from;
        if (settings.chooses_power) to_choose_from.emplace("idw", points, values);
        without_gil([&] {
            for (const BoundArray* buffer : buffers) buffer->wait();
            const bool follows_buffers = device.is_default() && !buffers.empty();
            const DeviceGroup group =
                follows_buffers ? DeviceGroup(buffers.front()->context) : device.idle_group();
            if (to_choose_from) to_choose_from->choose_power(group, settings);
            arguments.interpolate(group, results, settings.options, settings.progress);
        });
    };
    if (!buffers.empty() && (out.is_none() || BoundArray::in(out) != nullptr)) {
        DeviceResult result(idw_out_role, out, buffers.front()->context, shape, dtype);
        run_into(result.buffer().array);
        return std::move(result).deliver(/*on_host=*/false);
    }
    const Array result = host_result(idw_out_role, out, shape, dtype);
    if (!arguments.has_targets() && device.is_default()) {
        // Checks the other arguments on a machine that may have no driver.
        reference::idw(HostSamples("idw", points, values).view(), {}, settings.options);
        return result.object();
    }
    const bool overlaps = std::ranges::any_of(
        arguments.inputs(), [&](const Numbers* input) { return input->may_overlap(result); });
    const Array packed = overlaps ? Array::empty(shape, dtype) : result.packed_or_empty();
    run_into(output_in(packed));
    result.take_back(packed);
    return result.object();
}

nb::object call_idw(nb::handle points, nb::handle values, nb::handle targets, nb::handle power,
                    double smoothing, nb::handle neighbors, std::optional<double> radius,
                    nb::handle min_points, bool lonlat, std::string_view precision, std::string_view method,
                    std::string_view kernel_shape, nb::handle progress, nb::handle dtype, nb::handle out,
                    nb::handle device) {
    IdwSettings settings("idw", power, smoothing, neighbors, radius, min_points, lonlat, precision, method,
                         kernel_shape, progress);
    const DeviceChoice choice({"idw", "device"}, device);
    const Dtype result_type = result_dtype(dtype, out);
    if (!is_data_frame(points) && !is_data_frame(targets))
        return interpolate(points, values, targets, settings, result_type, out, choice);
    const nb::object paired =
        nb::module_::import_("clarion._inputs").attr("paired_by_name")(points, values, targets, lonlat);
    return interpolate(paired[0], values, paired[1], settings, result_type, out, choice);
}

void make_grid(Grid* self, double x_min, double y_min, double x_max, double y_max, nb::handle width,
               nb::handle height) {
    new (self) Grid{x_min,
                    y_min,
                    x_max,
                    y_max,
                    size_from({"Grid", "width"}, width),
                    size_from({"Grid", "height"}, height)};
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
    nb::class_<Grid>(module, "Grid", doc::Grid)
        .def("__init__", make_grid, "x_min"_a, "y_min"_a, "x_max"_a, "y_max"_a, "width"_a, "height"_a)
        .def_ro("x_min", &Grid::x_min, doc::Grid_x_min)
        .def_ro("y_min", &Grid::y_min, doc::Grid_y_min)
        .def_ro("x_max", &Grid::x_max, doc::Grid_x_max)
        .def_ro("y_max", &Grid::y_max, doc::Grid_y_max)
        .def_ro("width", &Grid::width, doc::Grid_width)
        .def_ro("height", &Grid::height, doc::Grid_height)
        .def("cell_centres", centres_of, doc::Grid_cell_centres)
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
               "progress"_a = nb::none(), "dtype"_a = nb::none(), "out"_a = nb::none(),
               "device"_a = nb::none(), doc::idw);
}

}  // namespace clarion::python
