#include <fmt/core.h>
#include <nanobind/stl/string_view.h>

#include <clarion/map.hpp>

#include <algorithm>

#include "buffer.hpp"
#include "device_choice.hpp"
#include "gil.hpp"

namespace clarion::python {

namespace {

constexpr std::array<std::string_view, 4> input_names{"x", "y", "z", "w"};
constexpr Role mapped_role{"map", "out"};

/// One of a Buffer, a host array, a NumPy scalar and a plain number.
struct MapInput {
    Role role;
    std::optional<BoundArray> buffer{};
    std::optional<Array> array{};
    std::optional<PlainNumber> plain{};
    std::optional<Dtype> dtype{};  ///< A plain number has none until the others are known.
    Argument value = nullptr;      ///< Of a number, once it has a dtype.

    [[nodiscard]] bool is_number() const { return !buffer && !array; }
    [[nodiscard]] DType type() const {
        return dtype ? dtype->type : std::visit([]<class T>(T /*number*/) { return dtype_of<T>; }, *plain);
    }
    [[nodiscard]] Sizes shape() const { return buffer ? Sizes(buffer->array.shape()) : array->shape(); }
};

void require_real(const Role& role, const Dtype& dtype) {
    if (dtype.kind == 'c' || dtype.kind == 'V')
        role.refuse(fmt::format("must hold integers or real numbers, but has the dtype {}", dtype.name()));
}

MapInput map_input(const Role& role, nb::handle given) {
    MapInput input{role};
    if (const BoundArray* buffer = BoundArray::in(given)) {
        input.buffer = *buffer;
        input.dtype = buffer->dtype;
    } else if (!is_numpy_scalar(given) && (PyLong_Check(given.ptr()) || PyFloat_Check(given.ptr()))) {
        input.plain = number_from(given);
        return input;
    } else if (Array array = Array::input(role, given).packed(); array.shape().empty()) {
        input.dtype = array.dtype();
        input.value = Argument::value(array.dtype().type, array.data());
    } else {
        input.dtype = array.dtype();
        input.array = std::move(array);
    }
    require_real(role, *input.dtype);
    if (input.dtype->kind == 'b') input.dtype = Dtype::of_number(Scalar::uint8);
    return input;
}

bool is_real(const PlainNumber& number) {
    return std::holds_alternative<double>(number);
}

/// The wanted type, or one of 64 bits if that cannot hold the number.
void give_type(MapInput& input, DType wanted) {
    const auto store = [&](DType type) {
        input.value = number_as(input.role, type, *input.plain);
        input.dtype = Dtype::of_number(type.scalar);
    };
    try {
        store(wanted);
    } catch (const ArgumentError&) {
        store(input.type());
    }
}

class MapCall {
public:
    MapCall(std::string_view expression, const nb::args& inputs, nb::handle dtype, nb::handle out)
        : expression_(expression), out_(out) {
        if (inputs.size() > input_names.size()) {
            throw ArgumentError(
                fmt::format("map() takes up to four inputs, x, y, z and w, but got {}", inputs.size()));
        }
        inputs_.reserve(inputs.size());
        for (const nb::handle input : inputs)
            inputs_.push_back(map_input({"map", input_names[inputs_.size()]}, input));
        if (const BoundArray* buffer = BoundArray::in(out)) {
            shape_ = buffer->array.shape();
            dtype_ = buffer->dtype;
            context_ = buffer->context;
        } else if (!out.is_none()) {
            const Array array = Array::output(mapped_role, out);
            shape_.emplace(array.shape().begin(), array.shape().end());
            dtype_ = array.dtype();
        }
        if (!dtype.is_none()) dtype_ = Dtype::from({"map", "dtype"}, dtype);
        settle_shape();
        settle_types({"map", dtype.is_none() ? "out" : "dtype"});
    }

    nb::object run(const DeviceChoice& device) { return context_ ? on_device(device) : on_host(device); }

private:
    void settle_shape() {
        for (const MapInput& input : inputs_) {
            if (input.is_number()) continue;
            if (!shape_) shape_.emplace(input.shape().begin(), input.shape().end());
            if (!std::ranges::equal(input.shape(), *shape_)) {
                input.role.refuse(
                    fmt::format("has the shape {}, but the result has {}; see np.broadcast_to()",
                                shape_text(input.shape()), shape_text(*shape_)));
            }
            if (!input.buffer) continue;
            if (!context_) context_ = input.buffer->context;
            input.buffer->require_in(input.role, *context_);
        }
        if (!shape_) throw ArgumentError("map() needs an array or `out` to take its shape from");
    }

    /// NumPy would widen both, and OpenCL C makes the signed one unsigned.
    void refuse_mixed_signs() const {
        for (const MapInput& one : inputs_) {
            if (!one.dtype || one.dtype->kind != 'u' || one.dtype->type.size < sizeof(cl_uint)) continue;
            for (const MapInput& other : inputs_) {
                if (!other.dtype || other.dtype->kind != 'i' || other.dtype->type.size > one.dtype->type.size)
                    continue;
                other.role.refuse(
                    fmt::format("is {}, which OpenCL C makes unsigned beside '{}', a {}; convert one with "
                                "astype(), or cast in the expression and give a dtype",
                                other.dtype->name(), one.role.name, one.dtype->name()));
            }
        }
    }

    void settle_types(const Role& result_role) {
        std::optional<Dtype> common;
        bool has_real_number = false;
        for (const MapInput& input : inputs_) {
            if (input.dtype) common = common ? common->promoted_with(*input.dtype) : *input.dtype;
            has_real_number = has_real_number || (input.plain && is_real(*input.plain));
        }
        const bool is_named = dtype_.has_value();
        if (!is_named) dtype_ = unnamed_result(*common, has_real_number);
        require_real(result_role, *dtype_);
        if (dtype_->kind == 'b')
            result_role.refuse("is bool, which OpenCL cannot store; use np.uint8, and view(bool)");
        for (MapInput& input : inputs_) {
            if (!input.plain) continue;
            give_type(input, plain_type(*input.plain, common.value_or(*dtype_)));
            if (is_named || dtype_->kind == 'f' || *input.dtype == *dtype_) continue;
            input.role.refuse(
                fmt::format("is {}, which the result's {} cannot hold; name a dtype, such as np.int64",
                            std::visit([](auto number) { return fmt::format("{}", number); }, *input.plain),
                            dtype_->name()));
        }
    }

    [[nodiscard]] Dtype unnamed_result(const Dtype& common, bool has_real_number) const {
        const bool has_floats = std::ranges::any_of(
            inputs_, [](const MapInput& input) { return input.dtype && input.dtype->kind == 'f'; });
        if (has_floats) return common;
        std::vector<DType> types;
        types.reserve(inputs_.size());
        for (const MapInput& input : inputs_) types.push_back(input.type());
        if (has_real_number || map_is_floating(expression_, types)) return Dtype::of_number(Scalar::float64);
        refuse_mixed_signs();
        return common;
    }

    /// An integer stays one, for the sake of `i % y`: the library converts it where the arithmetic is
    /// floating.
    [[nodiscard]] DType plain_type(const PlainNumber& number, const Dtype& common) const {
        const bool is_floating = common.kind == 'f' || dtype_->kind == 'f';
        if (!is_real(number)) return is_floating ? dtype_of<cl_int> : common.type;
        const Dtype wanted = dtype_->kind == 'f' ? common.promoted_with(*dtype_) : common;
        const bool is_single = wanted.kind == 'f' && wanted.type.size <= sizeof(float);
        return is_single ? dtype_of<float> : dtype_of<double>;
    }

    nb::object on_host(const DeviceChoice& device) const {
        const Array result = host_result(mapped_role, out_, *shape_, *dtype_);
        const Array target = result.packed_or_empty();
        std::vector<HostInput> inputs;
        inputs.reserve(inputs_.size());
        for (const MapInput& input : inputs_) {
            inputs.push_back(input.array
                                 ? HostInput{input.dtype->type, input.array->data(), input.array->size()}
                                 : HostInput{input.dtype->type, input.value.value().data(), std::nullopt});
        }
        without_gil(
            [&] { launch_map(device.idle_group(), dtype_->type, target.bytes(), expression_, inputs); });
        result.take_back(target);
        return result.object();
    }

    nb::object on_device(const DeviceChoice& device) {
        DeviceResult result(mapped_role, out_, *context_, *shape_, *dtype_);
        std::vector<Argument> arguments;
        arguments.reserve(inputs_.size());
        bool from_host = false;
        for (MapInput& input : inputs_) {
            if (input.array) input.buffer = BoundArray::upload(*context_, *input.array);
            from_host = from_host || input.array;
            arguments.push_back(input.buffer ? Argument(input.buffer->array) : input.value);
        }
        without_gil([&] {
            device.require_includes(*context_);
            launch_map(*context_, result.buffer().array, expression_, arguments);
        });
        return std::move(result).deliver(from_host);
    }

    std::string_view expression_;
    nb::handle out_;
    std::vector<MapInput> inputs_;
    std::optional<Shape> shape_;
    std::optional<Dtype> dtype_;
    std::optional<Context> context_;  // Of the Buffers, if there are any.
};

nb::object call_map(std::string_view expression, const nb::args& inputs, nb::handle dtype, nb::handle out,
                    nb::handle device) {
    return MapCall(expression, inputs, dtype, out).run(DeviceChoice({"map", "device"}, device));
}

}  // namespace

void bind_map(nb::module_& module) {
    using namespace nb::literals;
    module.def("map", call_map, "expression"_a, "inputs"_a, "dtype"_a = nb::none(), "out"_a = nb::none(),
               "device"_a = nb::none(),
               R"(Applies an OpenCL C expression to every element.

The expression calls the inputs x, y, z and w, and the element's index in C order i. Inputs are arrays or Buffers of
one shape, and numbers. The result has the dtype that NumPy's arithmetic would give, or float64 for a floating
expression of integers, unless `dtype` or `out` names one. With a floating result, the arithmetic is floating.
It is a Buffer, given without waiting, if all the arrays are Buffers.)");
}

}  // namespace clarion::python
