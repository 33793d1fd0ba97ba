#include <nanobind/stl/string_view.h>

#include <clarion/scan.hpp>

#include "expression.hpp"
#include "gil.hpp"
#include "operand.hpp"

namespace clarion::python {

namespace {

constexpr Role scanned_role{"scan", "out"};

Dtype scanned_type(const Dtype& input, nb::handle dtype, nb::handle out) {
    if (dtype.is_none() && out.is_none())
        return Dtype::of_number(input.kind == 'b' ? Scalar::int64 : scan_type(input.type).scalar);
    const Role role{"scan", dtype.is_none() ? "out" : "dtype"};
    const BoundArray* buffer = BoundArray::in(out);
    Dtype named = !dtype.is_none()    ? Dtype::from(role, dtype)
                  : buffer != nullptr ? buffer->dtype
                                      : Array::output(role, out).dtype();
    require_real(role, named);
    if (named.kind == 'b') role.refuse("is bool, which cannot hold a sum");
    return named;
}

nb::object call_scan(nb::handle array, bool exclusive, nb::handle dtype, std::string_view kernel_shape,
                     nb::handle out, nb::handle device) {
    const Operand input({"scan", "array"}, array);
    const ScanOptions options{exclusive, kernel_shape_from("scan", kernel_shape)};
    const Dtype type = scanned_type(input.dtype, dtype, out);
    const Shape shape{input.size()};
    const Context context = input.context(DeviceChoice({"scan", "device"}, device), out);

    if (input.array && BoundArray::in(out) == nullptr) {
        const Array result = host_result(scanned_role, out, shape, type);
        const Array target = result.packed_or_empty();
        without_gil([&] { scan_into(context, type.type, target.bytes(), input.host, options); });
        result.take_back(target);
        return result.object();
    }
    DeviceResult result(scanned_role, out, context, shape, type);
    const DeviceArray source =
        input.array ? BoundArray::upload(context, *input.array).array : input.buffer->array;
    without_gil([&] { scan_into(context, result.buffer().array, source, options); });
    return std::move(result).deliver(false);
}

}  // namespace

void bind_scan(nb::module_& module) {
    using namespace nb::literals;
    module.def("scan", call_scan, "array"_a, nb::kw_only(), "exclusive"_a = false, "dtype"_a = nb::none(),
               "kernel_shape"_a = "auto", "out"_a = nb::none(), "device"_a = nb::none(), doc::scan);
}

}  // namespace clarion::python
