#include <fmt/core.h>
#include <nanobind/stl/string_view.h>

#include <clarion/histogram.hpp>

#include <algorithm>

#include "expression.hpp"
#include "gil.hpp"
#include "operand.hpp"

namespace clarion::python {

namespace {

constexpr Role bins_role{"histogram", "bins"};
constexpr Role range_role{"histogram", "range"};

/// A histogram's edges as the caller gets them, and as elements are compared with them.
struct Edges {
    nb::object array;
    std::vector<PlainNumber> numbers;
};

double real_value(const PlainNumber& number) {
    return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

/// NumPy compares edges and elements in the type that holds both.
std::vector<PlainNumber> numbers_of(const Array& edges, const Dtype& elements) {
    const char kind = edges.dtype().promoted_with(elements).kind;
    const Dtype wide = Dtype::of_number(kind == 'f'   ? Scalar::float64
                                        : kind == 'u' ? Scalar::uint64
                                                      : Scalar::int64);
    const Array packed = Array::empty(edges.shape(), wide);
    packed.take_back(edges);
    using Wide = TypeList<double, std::int64_t, std::uint64_t>;
    return dispatch<Wide>(wide.type, [&]<class T>(T /*zero*/) {
        const auto* first = static_cast<const T*>(packed.data());
        return std::vector<PlainNumber>(first, first + packed.size());
    });
}

Edges given_edges(nb::handle bins, const Dtype& elements) {
    const Array edges = Array::input(bins_role, bins);
    require_real(bins_role, edges.dtype());
    if (edges.shape().size() != 1) bins_role.refuse_type("a count, or edges in one dimension", bins);
    return {edges.object(), numbers_of(edges, elements)};
}

Edges edges_in_type_of(std::vector<double> edges, const Dtype& elements) {
    std::vector<PlainNumber> numbers(edges.begin(), edges.end());
    nb::object array = Array::owning(std::move(edges), Shape{numbers.size()}).object();
    if (elements.kind == 'f') array = array.attr("astype")(elements.object, nb::arg("copy") = false);
    return {std::move(array), std::move(numbers)};
}

/// A bound that is one of NumPy's own scalars brings its type into the edges, by rules that only NumPy knows.
Edges numpys_edges(std::size_t bins, const nb::tuple& range, const Dtype& elements) {
    const Array none =
        Array::empty(Shape{0}, elements.kind == 'b' ? Dtype::of_number(Scalar::uint8) : elements);
    try {
        return given_edges(
            nb::module_::import_("numpy").attr("histogram_bin_edges")(none.object(), bins, range), elements);
    } catch (const nb::python_error& error) {
        if (!error.matches(PyExc_ValueError)) throw;
        range_role.refuse(fmt::format("gives no edges: {}", nb::str(error.value()).c_str()));
    }
}

/// An array or a Buffer without dimensions, such as reduce() gives, stands for its NumPy scalar.
nb::object bound_from(nb::handle given) {
    if (!is_ndarray(given) && BoundArray::in(given) == nullptr) return nb::borrow(given);
    return Array::input(range_role, given).object()[nb::tuple()];
}

Edges edges_over(std::size_t bins, nb::handle given, const Dtype& elements) {
    if (!(is_tuple_or_list(given) || is_ndarray(given)) || PyObject_Length(given.ptr()) != 2) {
        PyErr_Clear();
        range_role.refuse_type("two numbers", given);
    }
    const nb::tuple bounds(given);
    const nb::tuple range = nb::make_tuple(bound_from(bounds[0]), bound_from(bounds[1]));
    const std::optional<PlainNumber> low = number_from(range[0]);
    const std::optional<PlainNumber> high = number_from(range[1]);
    if (!low || !high)
        range_role.refuse(fmt::format("must be two numbers, but is {}", nb::repr(range).c_str()));

    Edges edges =
        is_numpy_scalar(range[0]) || is_numpy_scalar(range[1])
            ? numpys_edges(bins, range, elements)
            : edges_in_type_of(histogram_edges(elements.type, bins, {real_value(*low), real_value(*high)}),
                               elements);
    // An integer is tested against an integer bound before either is rounded.
    if (elements.kind != 'f' && real_value(*low) != real_value(*high)) {
        if (!std::holds_alternative<double>(*low)) edges.numbers.front() = *low;
        if (!std::holds_alternative<double>(*high)) edges.numbers.back() = *high;
    }
    return edges;
}

nb::tuple call_histogram(nb::handle array, nb::handle bins, nb::handle range, std::string_view kernel_shape,
                         nb::handle out, nb::handle device) {
    // The order does not matter, so a transposed array needs no copy.
    const nb::object flat = is_ndarray(array) ? array.attr("ravel")("K") : nb::borrow(array);
    const Operand operand({"histogram", "array"}, flat);
    const HistogramInput input = operand.array ? HistogramInput(operand.host) : operand.buffer->array;
    const KernelShape shape = kernel_shape_from("histogram", kernel_shape);
    const Context context = operand.context(DeviceChoice({"histogram", "device"}, device), out);

    const Edges edges = [&] {
        if (nb::isinstance<nb::str>(bins))
            bins_role.refuse("names a rule; pass the edges from numpy.histogram_bin_edges() instead");
        if (PyIndex_Check(bins.ptr()) == 0 || (is_ndarray(bins) && nb::cast<int>(bins.attr("ndim")) != 0)) {
            if (!range.is_none()) range_role.refuse("is given beside edges; leave it out");
            return given_edges(bins, operand.dtype);
        }
        const auto count = static_cast<std::size_t>(count_from(bins_role, bins, max_histogram_bins));
        if (!range.is_none()) return edges_over(count, range, operand.dtype);
        auto found = without_gil([&] {
            context.finish(check_signals);
            return histogram_edges(context, input, count, shape);
        });
        return edges_in_type_of(std::move(found), operand.dtype);
    }();

    DeviceResult result({"histogram", "out"}, out, context,
                        Shape{std::max<std::size_t>(edges.numbers.size(), 1) - 1},
                        Dtype::of_number(Scalar::int64));
    const auto counts = result.buffer().array.as<std::int64_t>();
    without_gil([&] { histogram_into(context, counts, input, edges.numbers, shape); });
    return nb::make_tuple(std::move(result).deliver(operand.array.has_value()), edges.array);
}

}  // namespace

void bind_histogram(nb::module_& module) {
    using namespace nb::literals;
    module.def("histogram", call_histogram, "array"_a, "bins"_a = 10, "range"_a = nb::none(), nb::kw_only(),
               "kernel_shape"_a = "auto", "out"_a = nb::none(), "device"_a = nb::none(), doc::histogram);
}

}  // namespace clarion::python
