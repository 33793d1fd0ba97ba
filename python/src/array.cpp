#include "array.hpp"

#include <fmt/core.h>

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <numpy/arrayobject.h>

#include <algorithm>
#include <cmath>
#include <memory>

namespace clarion::python {

namespace {

PyArrayObject* raw(nb::handle array) {
    return reinterpret_cast<PyArrayObject*>(array.ptr());
}

PyArray_Descr* descriptor(nb::handle dtype) {
    return reinterpret_cast<PyArray_Descr*>(dtype.ptr());
}

/// NumPy's sizes are signed, and it refuses one that is negative.
npy_intp* numpy_sizes(Sizes shape) {
    return reinterpret_cast<npy_intp*>(const_cast<std::size_t*>(shape.data()));
}

/// Takes over what a call of NumPy's gave.
template <class Made>
nb::object checked(Made* made) {
    if (made == nullptr) throw nb::python_error();
    return nb::steal(reinterpret_cast<PyObject*>(made));
}

/// Most of NumPy's calls take over a reference to the type.
nb::object new_array(Sizes shape, nb::handle dtype) {
    return checked(
        PyArray_Empty(static_cast<int>(shape.size()), numpy_sizes(shape), descriptor(dtype.inc_ref()), 0));
}

/// Whether there is nothing in it but plain arrays and numbers.
bool cannot_hold_mask(nb::handle given, int depth = 0) {
    if (!is_tuple_or_list(given)) {
        return PyFloat_Check(given.ptr()) || PyLong_Check(given.ptr()) || PyArray_CheckExact(given.ptr()) ||
               is_numpy_scalar(given);
    }
    if (depth > NPY_MAXDIMS)
        throw ArgumentError("a list holds itself, or is nested deeper than an array can be");
    // No short cut, so that the whole list's depth is known to be finite.
    bool is_plain = true;
    for (const nb::handle item : given) is_plain &= cannot_hold_mask(item, depth + 1);
    return is_plain;
}

nb::handle own_dtype(nb::handle array) {
    return reinterpret_cast<PyObject*>(PyArray_DESCR(raw(array)));
}

Scalar scalar_of_kind(char kind, std::size_t size) {
    if (kind == 'V') return size != 0 ? Scalar::record : Scalar::unknown;
    if (kind == 'b' || kind == 'u' || kind == 'i') return DType::integer(size, kind == 'i').scalar;
    if (kind != 'f' && kind != 'c') return Scalar::unknown;
    switch (kind == 'c' ? size / 2 : size) {
        case 2: return Scalar::float16;
        case 4: return Scalar::float32;
        case 8: return Scalar::float64;
        default: return Scalar::unknown;
    }
}

Dtype element_type(const Role& role, nb::handle array) {
    PyArray_Descr* own = PyArray_DESCR(raw(array));
    const auto size = static_cast<std::size_t>(PyArray_ITEMSIZE(raw(array)));
    Dtype dtype{nb::borrow(own_dtype(array)), {scalar_of_kind(own->kind, size), size}, own->kind};
    if (dtype.type.scalar == Scalar::unknown || PyDataType_REFCHK(own)) {
        role.refuse(fmt::format(
            "has the dtype {}, which no device has; convert it, as with astype(np.float32)", dtype.name()));
    }
    if (PyArray_ISNOTSWAPPED(raw(array)) && dtype.kind != 'V') return dtype;
    // Any field of a structure may be swapped, and NumPy's `isnative` overlooks those that are arrays.
    nb::object native = checked(PyArray_DescrNewByteorder(own, NPY_NATIVE));
    if (!native.equal(dtype.object)) dtype.object = std::move(native);
    return dtype;
}

bool has_masked_elements(nb::handle given) {
    if (PyArray_CheckExact(given.ptr()) || !is_ndarray(given)) return false;
    const nb::module_ ma = nb::module_::import_("numpy.ma");
    if (!nb::isinstance(given, ma.attr("MaskedArray"))) return false;
    // Unlike any(), this counts the masks of structures too.
    return nb::cast<bool>(
        nb::bool_(nb::module_::import_("numpy").attr("count_nonzero")(ma.attr("getmask")(given))));
}

nb::object unmasked_array(const Role& role, nb::handle given) {
    nb::object array = any_array(given);
    if (has_masked_elements(array))
        role.refuse(
            nb::hasattr(given, "fillna")
                ? "has missing values (pd.NA), which a device cannot hold; pass fillna(value) or dropna()"
                : "has masked elements, and a device would ignore the mask; pass filled(value) or data");
    return array;
}

/// True unless each axis steps over all the elements along those with shorter steps.
bool may_overlap_itself(Sizes shape, Strides strides, std::intptr_t item_size) {
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        std::intptr_t inside = item_size;
        for (std::size_t other = 0; other < shape.size(); ++other) {
            const std::intptr_t step = std::abs(strides[other]);
            if (other != axis && step <= std::abs(strides[axis]))
                inside += step * static_cast<std::intptr_t>(shape[other] - 1);
        }
        if (shape[axis] > 1 && std::abs(strides[axis]) < inside) return true;
    }
    return false;
}

std::pair<std::intptr_t, std::intptr_t> address_range(const Array& array) {
    auto low = reinterpret_cast<std::intptr_t>(array.data());
    if (array.size() == 0) return {0, 0};
    std::intptr_t high = low + static_cast<std::intptr_t>(array.dtype().type.size);
    for (std::size_t axis = 0; axis < array.shape().size(); ++axis) {
        const std::intptr_t reach =
            array.strides()[axis] * static_cast<std::intptr_t>(array.shape()[axis] - 1);
        (reach < 0 ? low : high) += reach;
    }
    return {low, high};
}

}  // namespace

void import_numpy() {
    if (_import_array() < 0) throw nb::python_error();
}

Dtype Dtype::from(const Role& role, nb::handle given) {
    PyArray_Descr* parsed = nullptr;
    if (given.is_none() || PyArray_DescrConverter(given.ptr(), &parsed) != NPY_SUCCEED) {
        PyErr_Clear();
        role.refuse(fmt::format("must be a dtype, such as np.float32, but is {}", nb::repr(given).c_str()));
    }
    const nb::object example = new_array({}, checked(parsed));
    if (PyArray_NDIM(raw(example)) != 0) role.refuse("has a shape of its own; give the type of one number");
    return element_type(role, example);
}

Dtype Dtype::of_number(Scalar scalar) {
    constexpr std::array numbers{NPY_INT8,  NPY_UINT8,  NPY_INT16,   NPY_UINT16,  NPY_INT32,  NPY_UINT32,
                                 NPY_INT64, NPY_UINT64, NPY_FLOAT16, NPY_FLOAT32, NPY_FLOAT64};
    const auto position = static_cast<std::size_t>(scalar) - static_cast<std::size_t>(Scalar::int8);
    return from({}, checked(PyArray_DescrFromType(numbers.at(position))));
}

Dtype Dtype::promoted_with(const Dtype& other) const {
    if (*this == other) return *this;
    return from({}, checked(PyArray_PromoteTypes(descriptor(object), descriptor(other.object))));
}

std::string Dtype::name() const {
    return nb::str(object).c_str();
}

bool Dtype::operator==(const Dtype& other) const {
    return PyArray_EquivTypes(descriptor(object), descriptor(other.object)) != 0;
}

Shape shape_from(const Role& role, nb::handle given) {
    const std::vector<std::int64_t> sizes = counts_from(role, given);
    return {sizes.begin(), sizes.end()};
}

std::size_t size_in_bytes(const Role& role, Sizes shape, const Dtype& dtype) {
    std::size_t bytes = dtype.type.size;
    for (const std::size_t size : shape) {
        if (size != 0 && bytes > SIZE_MAX / size)
            role.refuse(fmt::format("is {}, which is larger than any memory", shape_text(shape)));
        bytes *= size;
    }
    return bytes;
}

void require_like(const Role& role, Sizes shape, const Dtype& dtype, Sizes wanted_shape,
                  const Dtype& wanted) {
    if (std::ranges::equal(shape, wanted_shape) && dtype == wanted) return;
    role.refuse(fmt::format("must be {} of shape {}, but is {} of shape {}", wanted.name(),
                            shape_text(wanted_shape), dtype.name(), shape_text(shape)));
}

bool is_ndarray(nb::handle given) {
    return PyArray_Check(given.ptr()) != 0;
}

bool is_numpy_scalar(nb::handle given) {
    return PyArray_IsScalar(given.ptr(), Generic) != 0;
}

nb::object any_array(nb::handle given) {
    if (is_ndarray(given)) return nb::borrow(given);
    if (!cannot_hold_mask(given)) return nb::module_::import_("clarion._inputs").attr("with_mask")(given);
    return checked(PyArray_FromAny(given.ptr(), nullptr, 0, 0, 0, nullptr));
}

Array::Array(const Role& role, nb::object array)
    : object_(std::move(array)),
      dtype_(element_type(role, object_)),
      is_native_(PyArray_ISALIGNED(raw(object_)) && dtype_.object.is(own_dtype(object_))) {}

Array Array::input(const Role& role, nb::handle given) {
    return {role, unmasked_array(role, given)};
}

Array Array::input_like(const Role& role, nb::handle given, Sizes shape, const Dtype& dtype) {
    Array array = input(role, given);
    require_like(role, array.shape(), array.dtype(), shape, dtype);
    return array;
}

Array Array::doubles(const Role& role, nb::handle given, bool mask_means_nan) {
    nb::object array = mask_means_nan ? any_array(given) : unmasked_array(role, given);
    if (std::string_view("biuf").find(PyArray_DESCR(raw(array))->kind) == std::string_view::npos)
        role.refuse(
            fmt::format("must hold real numbers, but has the dtype {}", nb::str(own_dtype(array)).c_str()));
    if (has_masked_elements(array)) array = array.attr("astype")("float64").attr("filled")(NAN);
    return {role, checked(PyArray_FromArray(raw(array), PyArray_DescrFromType(NPY_DOUBLE),
                                            NPY_ARRAY_CARRAY_RO | NPY_ARRAY_FORCECAST))};
}

Array Array::output(const Role& role, nb::handle given) {
    if (!is_ndarray(given)) role.refuse_type("a NumPy array or a Buffer, since it is written to", given);
    Array array = input(role, given);
    if (!PyArray_ISWRITEABLE(raw(given)))
        role.refuse("is written to, but the array is read-only; pass a copy()");
    if (!array.is_packed() && array.size() != 0 &&
        may_overlap_itself(array.shape(), array.strides(), PyArray_ITEMSIZE(raw(given)))) {
        role.refuse("is written to, but its elements share memory, as a broadcast array's do; pass a copy()");
    }
    return array;
}

Array Array::empty(Sizes shape, const Dtype& dtype) {
    return {{}, new_array(shape, dtype.object)};
}

Array Array::owning(std::vector<double> numbers, Sizes shape) {
    auto held = std::make_unique<std::vector<double>>(std::move(numbers));
    const nb::capsule owner(held.get(),
                            [](void* vector) noexcept { delete static_cast<std::vector<double>*>(vector); });
    return over(held.release()->data(), shape, Dtype::of_number(Scalar::float64), owner);
}

Array Array::over(void* first, Sizes shape, const Dtype& dtype, nb::handle owner, bool writable) {
    if (first == nullptr) return empty(shape, dtype);
    nb::object array = checked(PyArray_NewFromDescr(
        &PyArray_Type, descriptor(dtype.object.inc_ref()), static_cast<int>(shape.size()), numpy_sizes(shape),
        nullptr, first, writable ? NPY_ARRAY_WRITEABLE : 0, nullptr));
    if (PyArray_SetBaseObject(raw(array), owner.inc_ref().ptr()) != 0) throw nb::python_error();
    return {{}, std::move(array)};
}

Sizes Array::shape() const {
    return {reinterpret_cast<const std::size_t*>(PyArray_DIMS(raw(object_))),
            static_cast<std::size_t>(PyArray_NDIM(raw(object_)))};
}

Strides Array::strides() const {
    return {PyArray_STRIDES(raw(object_)), shape().size()};
}

std::size_t Array::size() const {
    return static_cast<std::size_t>(PyArray_SIZE(raw(object_)));
}

void* Array::data() const {
    return PyArray_DATA(raw(object_));
}

bool Array::is_packed() const {
    return is_native_ && PyArray_IS_C_CONTIGUOUS(raw(object_));
}

Array Array::packed() const {
    Array stand_in = packed_or_empty();
    stand_in.take_back(*this);
    return stand_in;
}

Array Array::packed_or_empty() const {
    return is_packed() ? *this : empty(shape(), dtype_);
}

void Array::take_back(const Array& stand_in) const {
    if (!stand_in.object_.is(object_) && PyArray_CopyInto(raw(object_), raw(stand_in.object_)) != 0)
        throw nb::python_error();
}

bool Array::is_same_view(const Array& other) const {
    if (data() != other.data()) return false;
    if (is_packed() && other.is_packed()) return size_bytes() == other.size_bytes();
    return std::ranges::equal(shape(), other.shape()) && std::ranges::equal(strides(), other.strides()) &&
           own_dtype(object_).equal(own_dtype(other.object_));
}

bool Array::may_overlap(const Array& other) const {
    const auto [low, high] = address_range(*this);
    const auto [other_low, other_high] = address_range(other);
    return low < other_high && other_low < high;
}

bool Array::overlaps(const Array& other) const {
    return may_overlap(other) &&
           nb::cast<bool>(nb::module_::import_("numpy").attr("shares_memory")(object_, other.object_));
}

}  // namespace clarion::python
