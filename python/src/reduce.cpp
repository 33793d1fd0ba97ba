#include <fmt/core.h>
#include <nanobind/stl/string_view.h>

#include <clarion/reduce.hpp>

#include <cctype>

#include "device_choice.hpp"
#include "expression.hpp"
#include "gil.hpp"

namespace clarion::python {

namespace {

constexpr Role reduced_role{"reduce", "out"};

/// Counts from the end if it is negative, as in NumPy.
std::size_t reduced_axis(nb::handle given, const Shape& shape) {
    const Role role{"reduce", "axis"};
    if (PyIndex_Check(given.ptr()) == 0 || PyBool_Check(given.ptr()))
        role.refuse_type("an int or None", given);
    const Py_ssize_t axis = PyNumber_AsSsize_t(given.ptr(), nullptr);
    if (PyErr_Occurred() != nullptr) throw nb::python_error();
    const std::ptrdiff_t dimensions = std::ssize(shape);
    if (axis < -dimensions || axis >= dimensions)
        role.refuse(fmt::format("is {}, but the arrays have the shape {}", nb::str(given).c_str(),
                                shape_text(shape)));
    return static_cast<std::size_t>(axis < 0 ? axis + dimensions : axis);
}

class ReduceCall {
public:
    ReduceCall(std::string_view expression, const nb::args& inputs, std::string_view op, nb::handle axis,
               nb::handle dtype, nb::handle out, std::string_view kernel_shape)
        : expression_(expression), inputs_("reduce", expression, inputs), out_(out) {
        options_.op = enum_from<Reduction>({"reduce", "op"}, op, {"sum", "min", "max", "argmin", "argmax"});
        options_.kernel_shape = kernel_shape_from("reduce", kernel_shape);
        const Shape shape = inputs_.settle_shape(std::nullopt, out).value_or(Shape());
        if (shape.empty()) throw ArgumentError("reduce() needs an array of at least one dimension");
        if (!axis.is_none()) {
            options_.along = Along{shape, reduced_axis(axis, shape)};
            shape_ = shape;
            shape_.erase(shape_.begin() + static_cast<std::ptrdiff_t>(options_.along->axis));
        }
        settle_type(dtype);
    }

    /// Of the expression's values.
    [[nodiscard]] Dtype value_type() const { return Dtype::of_number(options_.type.scalar); }

    nb::object run(const DeviceChoice& device) {
        const Dtype dtype = Dtype::of_number(reduced_type(options_.op, options_.type).scalar);
        const std::optional<Context>& context = inputs_.context();
        nb::object result = context ? on_device(device, *context, dtype) : on_host(device, dtype);
        const bool is_scalar = out_.is_none() && shape_.empty() && is_ndarray(result);
        return is_scalar ? nb::object(result[nb::tuple()]) : std::move(result);
    }

private:
    void settle_type(nb::handle dtype) {
        const Reduction op = options_.op;
        const Role role{"reduce", dtype.is_none() ? "out" : "dtype"};
        std::optional<Dtype> named;
        if (!dtype.is_none()) {
            named = Dtype::from(role, dtype);
        } else if (!out_.is_none() && op != Reduction::argmin && op != Reduction::argmax) {
            const BoundArray* buffer = BoundArray::in(out_);
            named = buffer != nullptr ? buffer->dtype : Array::output(role, out_).dtype();
        }
        if (named) require_result_type(role, *named);
        // A sum has room for an unsigned int beside a signed one.
        const std::size_t unsigned_size = op == Reduction::sum ? sizeof(cl_ulong) : sizeof(cl_uint);
        const DType type = named ? named->type : inputs_.unnamed_type(unsigned_size).type;
        options_.type = op == Reduction::sum ? reduced_type(op, type) : type;
        if (named && options_.type != type)
            role.refuse(fmt::format("is {}, which is too small for a sum; use {}", type.name(),
                                    options_.type.name()));
        inputs_.settle_numbers(value_type(), named.has_value());
    }

    nb::object on_host(const DeviceChoice& device, const Dtype& dtype) {
        const Array result = host_result(reduced_role, out_, shape_, dtype);
        const Array target = result.packed_or_empty();
        const std::vector<HostInput> inputs = inputs_.on_host();
        without_gil([&] {
            const Context context = device.context();
            context.finish(check_signals);  // The operator's own waits cannot be interrupted.
            launch_reduce(context, target.bytes(), expression_, inputs, options_);
        });
        result.take_back(target);
        return result.object();
    }

    [[nodiscard]] BoundArray recycled(const Context& context, const Dtype& dtype) const {
        const std::size_t count = options_.along ? options_.along->results() : 1;
        return {context, {context.recycled<std::byte>(count * dtype.type.size), dtype.type, shape_}, dtype};
    }

    nb::object on_device(const DeviceChoice& device, const Context& context, const Dtype& dtype) {
        const bool stays = out_.is_none() && !inputs_.has_host_array();
        const nb::object out = stays ? nb::cast(recycled(context, dtype)) : nb::borrow(out_);
        DeviceResult result(reduced_role, out, context, shape_, dtype);
        const std::vector<Argument> arguments = inputs_.on_device(context);
        without_gil([&] {
            launch_reduce(device.require_includes(context), result.buffer().array, expression_, arguments,
                          options_);
        });
        return std::move(result).deliver(inputs_.has_host_array());
    }

    std::string_view expression_;
    ExpressionInputs inputs_;
    nb::handle out_;
    ReduceOptions options_;
    Shape shape_;  // Of the result.
};

/// Errs towards true, as for an i in a comment.
bool uses_index(std::string_view expression) {
    const auto is_in_name = [&](std::size_t at) {
        return at < expression.size() && std::isalnum(static_cast<unsigned char>(expression[at])) != 0;
    };
    for (std::size_t at = 0; at < expression.size(); ++at) {
        if (expression[at] == 'i' && !is_in_name(at - 1) && !is_in_name(at + 1)) return true;
    }
    return false;
}

/// The arrays' shape, if they have the same and all are in Fortran's order alone.
std::optional<Shape> fortran_shape(const nb::args& inputs) {
    std::optional<Shape> shape;
    for (const nb::handle input : inputs) {
        const BoundArray* buffer = BoundArray::in(input);
        if (buffer != nullptr ? buffer->array.shape().empty() : !is_ndarray(input) && number_from(input))
            continue;
        if (!is_ndarray(input) || !input.attr("flags").attr("fnc").is(Py_True)) return std::nullopt;
        Shape own;
        for (const nb::handle size : input.attr("shape")) own.push_back(nb::cast<std::size_t>(size));
        if (shape.value_or(own) != own) return std::nullopt;
        shape = std::move(own);
    }
    return shape;
}

nb::object call_reduce(std::string_view expression, const nb::args& inputs, std::string_view op,
                       nb::handle axis, nb::handle dtype, nb::handle out, std::string_view kernel_shape,
                       nb::handle device) {
    const DeviceChoice choice({"reduce", "device"}, device);
    const std::optional<Shape> shape = out.is_none() ? fortran_shape(inputs) : std::nullopt;
    if (!shape || uses_index(expression) || (axis.is_none() && op.starts_with("arg")))
        return ReduceCall(expression, inputs, op, axis, dtype, out, kernel_shape).run(choice);

    // Their transposes are in C order, and so need no copy.
    nb::list transposes;
    for (const nb::handle input : inputs)
        transposes.append(is_ndarray(input) ? nb::object(input.attr("T")) : nb::borrow(input));
    const nb::object mirrored =
        axis.is_none() ? nb::none() : nb::cast(shape->size() - 1 - reduced_axis(axis, *shape));
    const auto arguments = nb::borrow<nb::args>(nb::tuple(transposes));
    return ReduceCall(expression, arguments, op, mirrored, dtype, out, kernel_shape).run(choice).attr("T");
}

nb::object reduce_value_type(std::string_view expression, const nb::args& inputs, std::string_view op,
                             nb::handle axis, nb::handle dtype, std::string_view kernel_shape) {
    return ReduceCall(expression, inputs, op, axis, dtype, nb::none(), kernel_shape).value_type().object;
}

}  // namespace

void bind_reduce(nb::module_& module) {
    using namespace nb::literals;
    module.def("reduce", call_reduce, "expression"_a, "inputs"_a, "op"_a = "sum", "axis"_a = nb::none(),
               "dtype"_a = nb::none(), "out"_a = nb::none(), "kernel_shape"_a = "auto",
               "device"_a = nb::none(), doc::reduce);
    module.def(
        "_reduce_value_type", reduce_value_type, "expression"_a, "inputs"_a, "op"_a, "axis"_a.none(),
        "dtype"_a.none(), "kernel_shape"_a,
        "Checks the arguments of reduce() without a driver, and gives the type of the expression's values.");
}

}  // namespace clarion::python
