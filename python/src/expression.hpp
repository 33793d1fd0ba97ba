#pragma once

// The inputs of map() and reduce(), and the types that follow from them.

#include <clarion/map.hpp>

#include "buffer.hpp"

namespace clarion::python {

/// Refuses complex numbers and structures.
void require_real(const Role& role, const Dtype& dtype);

/// Refuses a type that an expression cannot give.
void require_result_type(const Role& role, const Dtype& dtype);

class ExpressionInputs {
public:
    ExpressionInputs(std::string_view call, std::string_view expression, const nb::args& inputs);

    /// Refuses arrays that differ in shape, from one another or from `wanted`, and Buffers that are not where
    /// `out` is. Gives the shape, which is () for Buffers that are all single numbers.
    std::optional<Shape> settle_shape(std::optional<Shape> wanted, nb::handle out);

    /// What NumPy's arithmetic would give, or float64 for a floating expression of integers. Refuses an
    /// unsigned input of at least `unsigned_size` bytes beside a signed one.
    [[nodiscard]] Dtype unnamed_type(std::size_t unsigned_size = sizeof(cl_uint)) const;

    /// Gives plain numbers their types. Unless the result's type `is_named`, it must hold them.
    void settle_numbers(const Dtype& result, bool is_named);

    /// Where the Buffers are. Without it the call is on host arrays, and takes on_host().
    [[nodiscard]] const std::optional<Context>& context() const { return context_; }
    [[nodiscard]] bool has_host_array() const;

    /// Valid while this lives.
    [[nodiscard]] std::vector<HostInput> on_host();

    /// Uploads the host arrays.
    [[nodiscard]] std::vector<Argument> on_device(const Context& context) const;

private:
    /// One of a Buffer, a host array, a NumPy scalar and a plain number.
    struct Input {
        Input(const Role& named, nb::handle given);

        [[nodiscard]] Sizes shape() const;  ///< Empty for a single number, wherever it is.
        [[nodiscard]] DType type() const;
        void give_type(DType wanted);

        Role role;
        std::optional<BoundArray> buffer;
        std::optional<Array> array;
        std::optional<PlainNumber> plain;
        std::optional<Dtype> dtype;  ///< A plain number has none until the others are known.
        Argument value = nullptr;    ///< Of a number on the host, once it has a dtype.
    };

    void refuse_mixed_signs(std::size_t unsigned_size) const;

    std::string_view call_;
    std::string_view expression_;
    std::vector<Input> inputs_;
    std::optional<Dtype> common_;  // Of all but the plain numbers.
    std::optional<Context> context_;
};

}  // namespace clarion::python
