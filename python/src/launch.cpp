// From Python's objects to a launch's arguments.

#include "launch.hpp"

#include <fmt/core.h>

#include "buffer.hpp"
#include "gil.hpp"
#include "lent_arrays.hpp"
#include "texture.hpp"

namespace clarion::python {

namespace {

using Space = Parameter::Space;

bool is_pointer(const Parameter& parameter) {
    return parameter.space == Space::global || parameter.space == Space::constant;
}

/// Nothing for an object that is not made of Python's own numbers.
std::optional<std::vector<PlainNumber>> plain_numbers(const Role& role, const Parameter& parameter,
                                                      nb::handle given) {
    if (is_numpy_scalar(given)) return std::nullopt;
    if (PyLong_Check(given.ptr()) || PyFloat_Check(given.ptr())) return std::vector{*number_from(given)};
    if (PyComplex_Check(given.ptr())) {
        return std::vector<PlainNumber>{PyComplex_RealAsDouble(given.ptr()),
                                        PyComplex_ImagAsDouble(given.ptr())};
    }
    if (is_pointer(parameter) || !is_tuple_or_list(given)) return std::nullopt;
    std::vector<PlainNumber> lanes;
    for (const nb::handle lane : given) {
        if (is_ndarray(lane)) Array::input(role, lane);  // Refuses a masked one.
        const auto number = number_from(lane);
        if (!number) return std::nullopt;
        lanes.push_back(*number);
    }
    return lanes;
}

std::string what_came(nb::handle given) {
    if (given.is_none()) return "None";
    if (const BoundArray* buffer = BoundArray::in(given)) return "a Buffer of " + buffer->dtype.name();
    if (nb::isinstance<BoundTexture>(given))
        return fmt::format("a Texture of the kind '{}'", nb::cast<const BoundTexture&>(given).kind());
    if (nb::isinstance<Sampler>(given)) return "a Sampler";
    if (nb::isinstance<LocalMemory>(given)) {
        const std::optional<Dtype>& dtype = nb::cast<const LocalMemory&>(given).dtype;
        return dtype ? "local memory of " + dtype->name() : "local memory";
    }
    const Dtype dtype = Array::input({}, given).dtype();
    const std::string size = dtype.kind == 'V' ? fmt::format(" ({} bytes)", dtype.type.size) : "";
    return fmt::format("{} {}{}", is_numpy_scalar(given) ? "a NumPy" : "an array of", dtype.name(), size);
}

std::string what_to_pass(const Parameter& parameter, const Argument& argument, bool is_buffer) {
    if (parameter.space == Space::image) return "pass a Texture of that kind, from context.texture()";
    if (parameter.space == Space::sampler) return "pass a clarion.Sampler";
    if (parameter.space == Space::local) return "pass clarion.Local(count)";
    const std::size_t lanes = parameter.type.lanes();
    const std::size_t size = parameter.type.size;
    const bool is_array = argument.kind() == Argument::Kind::buffer;
    if (is_pointer(parameter) && !is_array) return "pass a NumPy array or a Buffer";
    if (lanes == 0) {
        return fmt::format(
            "pass {} of a structured dtype with the kernel's layout, {} bytes (see align=True)",
            is_pointer(parameter) ? "an array" : "a scalar", size);
    }
    const std::string type = Dtype::of_number(parameter.type.scalar).name();
    if (!is_pointer(parameter))
        return lanes == 1 ? fmt::format("pass a plain number or an np.{}", type) : "pass a tuple of numbers";
    if (argument.dtype().scalar == parameter.type.scalar)
        return fmt::format("each of those takes {} bytes, so view() it with a structured dtype of that size",
                           size);
    return fmt::format("convert it {}: a = a.astype(np.{})", is_buffer ? "before the upload" : "first", type);
}

/// Vectors of three take the room of four, so a last axis of 4 makes either, and one of 3 neither.
Argument with_lanes(const Argument& array, Sizes shape, const Role& role, const Parameter& parameter) {
    const bool holds_lanes = array.dtype().scalar == parameter.type.scalar && array.dtype().lanes() == 1;
    if (parameter.type.lanes() != 4 || !holds_lanes || shape.size() < 2) return array;
    if (shape.back() == 3) {
        role.refuse(
            fmt::format("is {}, which takes the room of 4 numbers, but the shape is {}; give it a last axis "
                        "of 4, or use vload3 on scalars",
                        parameter.type_name, shape_text(shape)));
    }
    return shape.back() == 4 ? Argument(array.buffer(), parameter.type) : array;
}

class Launch {
public:
    Launch(const BoundKernel& kernel, const nb::tuple& given)
        : kernel_(kernel),
          parameters_(kernel.kernel.parameters()),
          given_(given),
          arguments_(given.size(), nullptr) {
        if (given.size() != parameters_.size()) return;  // The launch will say so.
        for (std::size_t index = 0; index < given.size(); ++index) arguments_[index] = convert(index);
    }

    Event run(const Range& range, Timed timed) {
        if (!lent_.empty()) timed = Timed::yes;  // Host arrays wait for the event.
        const auto enqueue = [&] { return kernel_.kernel.launch(range, arguments_, timed); };
        try {
            if (lent_.empty()) return without_gil(enqueue);
            return lent_.during(kernel_.context, kernel_.alignment, enqueue);
        } catch (const WrongArgument& wrong) {
            const std::size_t index = wrong.index();
            const bool is_buffer = BoundArray::in(given_[index]) != nullptr;
            throw ArgumentError(fmt::format("{}got {}; {}", wrong.expectation(), what_came(given_[index]),
                                            what_to_pass(parameters_[index], arguments_[index], is_buffer)),
                                wrong.status());
        }
    }

private:
    Argument convert(std::size_t index) {
        const nb::handle given = given_[index];
        const Parameter& parameter = parameters_[index];
        const Role role{kernel_.kernel.name(), parameter.name};
        if (const BoundArray* buffer = BoundArray::in(given)) {
            buffer->require_in(role, kernel_.context);
            return with_lanes(buffer->array, buffer->array.shape(), role, parameter);
        }
        if (given.is_none()) return nullptr;
        if (const auto numbers = plain_numbers(role, parameter, given))
            return kernel_.kernel.argument(index, *numbers);
        if (nb::isinstance<LocalMemory>(given)) {
            const auto& local = nb::cast<const LocalMemory&>(given);
            const DType type = local.dtype ? local.dtype->type : parameter.type;
            if (type.size == 0) role.refuse("points to an unknown type; give the Local a dtype");
            return Argument::local(type, local.count);
        }
        if (nb::isinstance<BoundTexture>(given)) return nb::cast<const BoundTexture&>(given).texture;
        if (nb::isinstance<Sampler>(given)) return nb::cast<const Sampler&>(given);
        if (is_pointer(parameter) && !is_numpy_scalar(given)) {
            const bool written = parameter.space == Space::global && !parameter.is_const;
            lent_.add(role, given, written, arguments_[index]);
            if (parameter.type.lanes() != 4) return arguments_[index];
            return with_lanes(arguments_[index], Array::input(role, given).shape(), role, parameter);
        }
        const Array value = Array::input(role, given).packed();
        return Argument::value({value.dtype().type.scalar, value.size_bytes()}, value.data());
    }

    const BoundKernel& kernel_;
    std::span<const Parameter> parameters_;
    const nb::tuple& given_;
    std::vector<Argument> arguments_;
    LentArrays lent_;
};

}  // namespace

Event launch(const BoundKernel& kernel, const Range& range, const nb::tuple& arguments, Timed timed) {
    return Launch(kernel, arguments).run(range, timed);
}

}  // namespace clarion::python
