#include "expression.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clarion::python {

namespace {

constexpr std::array<std::string_view, 4> input_names{"x", "y", "z", "w"};

bool is_real(const PlainNumber& number) {
    return std::holds_alternative<double>(number);
}

/// An integer stays one, for the sake of `i % y`: the library converts it where the arithmetic is floating.
DType plain_type(const PlainNumber& number, const Dtype& common, const Dtype& result) {
    const bool is_floating = common.kind == 'f' || result.kind == 'f';
    if (!is_real(number)) return is_floating ? dtype_of<cl_int> : common.type;
    const Dtype wanted = result.kind == 'f' ? common.promoted_with(result) : common;
    const bool is_single = wanted.kind == 'f' && wanted.type.size <= sizeof(float);
    return is_single ? dtype_of<float> : dtype_of<double>;
}

}  // namespace

void require_real(const Role& role, const Dtype& dtype) {
    if (dtype.kind == 'c' || dtype.kind == 'V')
        role.refuse(fmt::format("must hold integers or real numbers, but has the dtype {}", dtype.name()));
}

void require_result_type(const Role& role, const Dtype& dtype) {
    require_real(role, dtype);
    if (dtype.kind == 'b') role.refuse("is bool, which OpenCL cannot store; use np.uint8, and view(bool)");
}

ExpressionInputs::Input::Input(const Role& named, nb::handle given) : role(named) {
    if (const BoundArray* bound = BoundArray::in(given)) {
        buffer = *bound;
        dtype = bound->dtype;
    } else if (!is_numpy_scalar(given) && (PyLong_Check(given.ptr()) || PyFloat_Check(given.ptr()))) {
        plain = number_from(given);
        return;
    } else if (Array host = Array::input(role, given).packed(); host.shape().empty()) {
        dtype = host.dtype();
        value = Argument::value(host.dtype().type, host.data());
    } else {
        dtype = host.dtype();
        array = std::move(host);
    }
    require_real(role, *dtype);
    if (dtype->kind == 'b') dtype = Dtype::of_number(Scalar::uint8);
}

Sizes ExpressionInputs::Input::shape() const {
    if (buffer) return buffer->array.shape();
    return array ? array->shape() : Sizes();
}

DType ExpressionInputs::Input::type() const {
    return dtype ? dtype->type : std::visit([]<class T>(T /*number*/) { return dtype_of<T>; }, *plain);
}

/// The wanted type, or one of 64 bits if that cannot hold the number.
void ExpressionInputs::Input::give_type(DType wanted) {
    const auto store = [&](DType chosen) {
        value = number_as(role, chosen, *plain);
        dtype = Dtype::of_number(chosen.scalar);
    };
    try {
        store(wanted);
    } catch (const ArgumentError&) {
        store(type());
    }
}

ExpressionInputs::ExpressionInputs(std::string_view call, std::string_view expression, const nb::args& inputs)
    : call_(call), expression_(expression) {
    if (inputs.size() > input_names.size()) {
        throw ArgumentError(
            fmt::format("{}() takes up to four inputs, x, y, z and w, but got {}", call, inputs.size()));
    }
    inputs_.reserve(inputs.size());
    for (const nb::handle given : inputs) {
        const Input& input = inputs_.emplace_back(Role{call, input_names[inputs_.size()]}, given);
        if (input.dtype) common_ = common_ ? common_->promoted_with(*input.dtype) : *input.dtype;
    }
}

std::optional<Shape> ExpressionInputs::settle_shape(std::optional<Shape> wanted, nb::handle out) {
    if (const BoundArray* buffer = BoundArray::in(out)) context_ = buffer->context;
    for (const Input& input : inputs_) {
        const Sizes shape = input.shape();
        if (shape.empty()) continue;
        if (!wanted) wanted.emplace(shape.begin(), shape.end());
        if (!std::ranges::equal(shape, *wanted)) {
            input.role.refuse(fmt::format("has the shape {}, but needs {}; see np.broadcast_to()",
                                          shape_text(shape), shape_text(*wanted)));
        }
        if (input.buffer && !context_) context_ = input.buffer->context;
    }
    // A call on host arrays waits anyway, so it downloads a single number, and takes the arrays in pieces.
    if (!context_ && has_host_array()) return wanted;
    for (const Input& input : inputs_) {
        if (!input.buffer) continue;
        if (!context_) context_ = input.buffer->context;
        input.buffer->require_in(input.role, *context_);
    }
    return wanted || !context_ ? std::move(wanted) : Shape();
}

/// NumPy would widen both, and OpenCL C makes the signed one unsigned.
void ExpressionInputs::refuse_mixed_signs(std::size_t unsigned_size) const {
    for (const Input& one : inputs_) {
        if (!one.dtype || one.dtype->kind != 'u' || one.dtype->type.size < unsigned_size) continue;
        for (const Input& other : inputs_) {
            if (!other.dtype || other.dtype->kind != 'i' || other.dtype->type.size > one.dtype->type.size)
                continue;
            other.role.refuse(
                fmt::format("is {}, which OpenCL C makes unsigned beside '{}', a {}; convert one with "
                            "astype(), or cast in the expression and give a dtype",
                            other.dtype->name(), one.role.name, one.dtype->name()));
        }
    }
}

Dtype ExpressionInputs::unnamed_type(std::size_t unsigned_size) const {
    if (!common_) throw ArgumentError(fmt::format("{}() needs an array to take its type from", call_));
    if (std::ranges::any_of(inputs_,
                            [](const Input& input) { return input.dtype && input.dtype->kind == 'f'; }))
        return *common_;
    std::vector<DType> types;
    types.reserve(inputs_.size());
    for (const Input& input : inputs_) types.push_back(input.type());
    if (std::ranges::any_of(types, &DType::is_floating) || map_is_floating(expression_, types))
        return Dtype::of_number(Scalar::float64);
    refuse_mixed_signs(unsigned_size);
    return *common_;
}

void ExpressionInputs::settle_numbers(const Dtype& result, bool is_named) {
    const Dtype common = common_.value_or(result);
    for (Input& input : inputs_) {
        if (!input.plain) continue;
        input.give_type(plain_type(*input.plain, common, result));
        if (is_named || result.kind == 'f' || input.type() == result.type || input.type() == common.type)
            continue;
        input.role.refuse(fmt::format(
            "is {}, which the result's {} cannot hold; name a dtype, such as np.int64",
            std::visit([](auto number) { return fmt::format("{}", number); }, *input.plain), result.name()));
    }
}

bool ExpressionInputs::has_host_array() const {
    return std::ranges::any_of(inputs_, [](const Input& input) { return input.array.has_value(); });
}

std::vector<HostInput> ExpressionInputs::on_host() {
    std::vector<HostInput> inputs;
    inputs.reserve(inputs_.size());
    for (Input& input : inputs_) {
        if (input.buffer) {
            const Array number = Array::empty({}, input.buffer->dtype);
            input.buffer->read(number);
            input.value = Argument::value(input.type(), number.data());
        }
        inputs.push_back(input.array ? HostInput{input.type(), input.array->data(), input.array->size()}
                                     : HostInput{input.type(), input.value.value().data(), std::nullopt});
    }
    return inputs;
}

std::vector<Argument> ExpressionInputs::on_device(const Context& context) const {
    std::vector<Argument> arguments;
    arguments.reserve(inputs_.size());
    for (const Input& input : inputs_) {
        if (input.array) {
            arguments.emplace_back(BoundArray::upload(context, *input.array).array);
        } else {
            arguments.push_back(input.buffer ? Argument(input.buffer->array) : input.value);
        }
    }
    return arguments;
}

}  // namespace clarion::python
