#include <nanobind/stl/string_view.h>

#include <clarion/map.hpp>

#include "device_choice.hpp"
#include "expression.hpp"
#include "gil.hpp"

namespace clarion::python {

namespace {

constexpr Role mapped_role{"map", "out"};

nb::object map_on_host(std::string_view expression, ExpressionInputs& inputs, const Array& result,
                       const DeviceChoice& device) {
    const Array target = result.packed_or_empty();
    const std::vector<HostInput> arrays = inputs.on_host();
    without_gil(
        [&] { launch_map(device.idle_group(), result.dtype().type, target.bytes(), expression, arrays); });
    result.take_back(target);
    return result.object();
}

nb::object map_on_device(std::string_view expression, const ExpressionInputs& inputs, DeviceResult result,
                         const Context& context, const DeviceChoice& device) {
    const std::vector<Argument> arguments = inputs.on_device(context);
    without_gil([&] {
        launch_map(device.require_includes(context), result.buffer().array, expression, arguments, Timed::no);
    });
    return std::move(result).deliver(inputs.has_host_array());
}

nb::object call_map(std::string_view expression, const nb::args& given, nb::handle dtype, nb::handle out,
                    nb::handle device) {
    ExpressionInputs inputs("map", expression, given);
    std::optional<Shape> shape;
    std::optional<Dtype> named;
    if (const BoundArray* buffer = BoundArray::in(out)) {
        shape = buffer->array.shape();
        named = buffer->dtype;
    } else if (!out.is_none()) {
        const Array array = Array::output(mapped_role, out);
        shape.emplace(array.shape().begin(), array.shape().end());
        named = array.dtype();
    }
    if (!dtype.is_none()) named = Dtype::from({"map", "dtype"}, dtype);
    shape = inputs.settle_shape(std::move(shape), out);
    if (!shape) throw ArgumentError("map() needs an array or `out` to take its shape from");
    const Dtype type = named ? *named : inputs.unnamed_type();
    require_result_type({"map", dtype.is_none() ? "out" : "dtype"}, type);
    inputs.settle_numbers(type, named.has_value());

    const DeviceChoice choice({"map", "device"}, device);
    if (const std::optional<Context>& context = inputs.context())
        return map_on_device(expression, inputs, {mapped_role, out, *context, *shape, type}, *context,
                             choice);
    return map_on_host(expression, inputs, host_result(mapped_role, out, *shape, type), choice);
}

}  // namespace

void bind_map(nb::module_& module) {
    using namespace nb::literals;
    module.def("map", call_map, "expression"_a, "inputs"_a, "dtype"_a = nb::none(), "out"_a = nb::none(),
               "device"_a = nb::none(), doc::map);
}

}  // namespace clarion::python
