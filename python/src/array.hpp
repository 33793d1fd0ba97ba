#pragma once

// NumPy's arrays and types. Only array.cpp sees its C interface.

#include <clarion/device_array.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "values.hpp"

namespace clarion::python {

void import_numpy();

using base::shape_text;
using Sizes = std::span<const std::size_t>;
using Strides = std::span<const std::intptr_t>;
using Shape = DeviceArray::Shape;

/// A NumPy type that a device can hold, in the host's byte order.
struct Dtype {
    nb::object object;
    DType type;     ///< A bool is a uchar, a complex number a vector of two, and a structure a struct.
    char kind = 0;  ///< NumPy's letter.

    /// From whatever numpy.dtype() takes.
    static Dtype from(const Role& role, nb::handle given);
    static Dtype of_number(Scalar scalar);

    [[nodiscard]] Dtype promoted_with(const Dtype& other) const;
    [[nodiscard]] std::string name() const;
    bool operator==(const Dtype& other) const;
};

/// One size, or a tuple or list of them.
Shape shape_from(const Role& role, nb::handle given);

/// Refuses a shape that is larger than any memory.
std::size_t size_in_bytes(const Role& role, Sizes shape, const Dtype& dtype);

/// Refuses an argument that lacks the shape or the type.
void require_like(const Role& role, Sizes shape, const Dtype& dtype, Sizes wanted_shape, const Dtype& wanted);

bool is_ndarray(nb::handle given);
bool is_numpy_scalar(nb::handle given);

/// As numpy.asarray(), but a masked array if any part of `given` has a mask or is pandas' NA.
nb::object any_array(nb::handle given);

/// A numpy.ndarray. Those members that give a number, an address or Sizes need no GIL.
class Array {
public:
    /// Whatever numpy.asarray() takes, unless a mask hides some of it.
    static Array input(const Role& role, nb::handle given);

    /// The same, which must have this shape and dtype.
    static Array input_like(const Role& role, nb::handle given, Sizes shape, const Dtype& dtype);

    /// Real numbers as packed doubles. Masked ones become NaN if `mask_means_nan`.
    static Array doubles(const Role& role, nb::handle given, bool mask_means_nan = false);

    /// An ndarray of which every element can be written.
    static Array output(const Role& role, nb::handle given);

    static Array empty(Sizes shape, const Dtype& dtype);
    static Array owning(std::vector<double> numbers, Sizes shape);

    /// A view of packed memory, which keeps its owner alive.
    static Array over(void* first, Sizes shape, const Dtype& dtype, nb::handle owner, bool writable = true);

    [[nodiscard]] const nb::object& object() const { return object_; }
    [[nodiscard]] const Dtype& dtype() const { return dtype_; }
    [[nodiscard]] Sizes shape() const;
    [[nodiscard]] Strides strides() const;  ///< In bytes.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] std::size_t size_bytes() const { return size() * dtype_.type.size; }
    [[nodiscard]] void* data() const;

    /// Of a packed array.
    [[nodiscard]] std::span<std::byte> bytes() const {
        return {static_cast<std::byte*>(data()), size_bytes()};
    }

    /// Aligned, and in the host's byte order.
    [[nodiscard]] bool is_native() const { return is_native_; }

    /// This array if it is native and in C order with no gaps, else such a copy.
    [[nodiscard]] Array packed() const;

    /// The same for an array that is about to be overwritten whole: nothing is copied.
    [[nodiscard]] Array packed_or_empty() const;

    /// Takes the values of what packed() or packed_or_empty() gave.
    void take_back(const Array& stand_in) const;

    [[nodiscard]] bool is_same_view(const Array& other) const;
    [[nodiscard]] bool may_overlap(const Array& other) const;
    [[nodiscard]] bool overlaps(const Array& other) const;

private:
    Array(const Role& role, nb::object array);
    [[nodiscard]] bool is_packed() const;

    nb::object object_;
    Dtype dtype_;
    bool is_native_;
};

}  // namespace clarion::python
