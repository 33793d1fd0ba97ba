#include <fmt/core.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>

#include <clarion/blur.hpp>

#include "buffer.hpp"
#include "device_choice.hpp"
#include "gil.hpp"

namespace clarion::python {

namespace {

constexpr Role image_role{"blur", "image"};
constexpr Role blurred_role{"blur", "out"};

ImageShape image_shape(Sizes shape) {
    if (shape.size() != 2 && shape.size() != 3) {
        image_role.refuse(
            fmt::format("must have the shape (height, width) or (height, width, channels), but has {}",
                        shape_text(shape)));
    }
    if (shape.size() == 3 && shape[2] > 4) {
        image_role.refuse(fmt::format(
            "has the shape {}, with more than 1 to 4 channels on its last axis; say which axis holds the "
            "channels, as with channel_axis=0",
            shape_text(shape)));
    }
    return {shape[1], shape[0], shape.size() == 3 ? shape[2] : 1};
}

void require_samples(const Dtype& dtype) {
    if (dtype.kind != 'b' && BlurSamples::contains(dtype.type)) return;
    image_role.refuse(fmt::format(
        "must hold integers of up to 32 bits, float32 or float64, but is {}; convert it with astype()",
        dtype.name()));
}

/// The elements from one row's start to the next, if an ImageView can describe the array, as it can a crop.
std::optional<std::size_t> row_stride(const Array& array, const ImageShape& shape) {
    const auto item = static_cast<std::intptr_t>(array.dtype().type.size);
    const Strides strides = array.strides();
    if (shape.size() == 0) return 0;
    if (!array.is_native() || (shape.channels > 1 && strides[2] != item) ||
        (shape.width > 1 && strides[1] != item * static_cast<std::intptr_t>(shape.channels))) {
        return std::nullopt;
    }
    if (shape.height == 1) return shape.row_length();
    if (strides[0] < item * static_cast<std::intptr_t>(shape.row_length())) return std::nullopt;
    return strides[0] / item;
}

template <class Byte>
AnyImageView<Byte> view_of(const Array& array, const ImageShape& shape,
                           std::span<const std::uint8_t> mask = {}) {
    const DType type = array.dtype().type;
    const std::size_t stride = *row_stride(array, shape);
    const std::size_t extent = shape.size() == 0 ? 0 : (shape.height - 1) * stride + shape.row_length();
    return {type, {static_cast<Byte*>(array.data()), extent * type.size}, shape, stride, mask};
}

/// `mask` is empty, or is packed as `image` then is.
nb::object blur_array(const Array& image, nb::handle out, const BlurOptions& options,
                      const DeviceChoice& device, std::span<const std::uint8_t> mask = {}) {
    const ImageShape shape = image_shape(image.shape());
    require_samples(image.dtype());
    const Array result = host_result(blurred_role, out, image.shape(), image.dtype());
    const Array source = row_stride(image, shape) ? image : image.packed();
    const Array target = row_stride(result, shape) ? result : result.packed_or_empty();
    const InputImage input = view_of<const std::byte>(source, shape, mask);
    const OutputImage output = view_of<std::byte>(target, shape);
    if (shape.size() == 0 && device.is_default()) {
        // Checks the options on a machine that may have no driver.
        static_cast<void>(compare_blur(input, input, options));
    } else {
        without_gil([&] { blur(device.idle_group(), input, output, options); });
    }
    result.take_back(target);
    return result.object();
}

nb::object blur_buffer(const BoundArray& image, nb::handle out, const BlurOptions& options,
                       const DeviceChoice& device) {
    const ImageShape shape = image_shape(image.array.shape());
    require_samples(image.dtype);
    DeviceResult result(blurred_role, out, image.context, image.array.shape(), image.dtype);
    without_gil([&] {
        blur(device.require_includes(image.context), AnyDeviceImage{shape, image.array},
             {shape, result.buffer().array}, options);
    });
    return std::move(result).deliver(false);
}

nb::object blur_unmasked_array(const Array& image, nb::handle out, const BlurOptions& options,
                               const DeviceChoice& device) {
    if (const BoundArray* target = BoundArray::in(out))
        return blur_buffer(BoundArray::upload(target->context, image), out, options, device);
    return blur_array(image, out, options, device);
}

bool is_masked_array(nb::handle given) {
    // The first test spares plain arrays the import.
    return nb::hasattr(given, "mask") &&
           nb::isinstance(given, nb::module_::import_("numpy.ma").attr("MaskedArray"));
}

nb::object blur_masked_array(nb::handle image, nb::handle out, const BlurOptions& options,
                             const DeviceChoice& device) {
    using namespace nb::literals;
    const nb::module_ ma = nb::module_::import_("numpy.ma");
    const nb::object mask = image.attr("mask");
    const bool hides = nb::cast<bool>(ma.attr("is_masked")(image));
    const bool out_is_masked = is_masked_array(out);
    if (hides && !out.is_none() && !out_is_masked)
        blurred_role.refuse_type("a masked array, as 'image' is", out);

    if (out_is_masked && nb::cast<bool>(out.attr("hardmask")))
        blurred_role.refuse("has a hard mask, which cannot be replaced; call its soften_mask()");

    const Array samples = Array::input(image_role, image.attr("data"));
    const nb::object target = out_is_masked ? nb::object(out.attr("data")) : nb::borrow(out);
    nb::object result;
    if (hides) {
        const Array bytes = Array::input(image_role, mask).packed();
        result = blur_array(samples.packed(), target, options, device,
                            {static_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
    } else {
        result = blur_unmasked_array(samples, target, options, device);
    }
    // A copy, also for `out`: NumPy assigns a mask with no regard to overlap.
    const nb::object own_mask = hides ? mask.attr("copy")() : nb::object(ma.attr("nomask"));
    if (out.is_none())
        return ma.attr("MaskedArray")(result, "mask"_a = own_mask, "fill_value"_a = image.attr("fill_value"));
    if (out_is_masked) out.attr("mask") = own_mask;
    return nb::borrow(out);
}

nb::object blur_any(nb::handle image, nb::handle out, const BlurOptions& options,
                    const DeviceChoice& device) {
    if (const BoundArray* buffer = BoundArray::in(image)) return blur_buffer(*buffer, out, options, device);
    const nb::object array = any_array(image);
    if (is_masked_array(array)) return blur_masked_array(array, out, options, device);
    return blur_unmasked_array(Array::input(image_role, array), out, options, device);
}

std::optional<int> radius_from(std::string_view name, nb::handle given) {
    if (given.is_none()) return std::nullopt;
    return static_cast<int>(count_from({"blur", name}, given, max_blur_radius));
}

std::optional<double> nodata_from(nb::handle given) {
    if (given.is_none()) return std::nullopt;
    if (!number_from(given)) Role{"blur", "nodata"}.refuse_type("a number or None", given);
    return nb::cast<double>(nb::float_(given));
}

nb::object call_blur(nb::handle image, nb::handle radius, std::string_view border, std::string_view alpha,
                     std::string_view rounding, nb::handle radius_x, nb::handle radius_y, nb::handle nodata,
                     std::optional<int> channel_axis, std::string_view kernel_shape, nb::handle out,
                     nb::handle device) {
    const BlurOptions options{
        .radius = *radius_from("radius", radius),
        .alpha = enum_from<Alpha>({"blur", "alpha"}, alpha, {"independent", "weighted"}),
        .rounding = enum_from<Rounding>({"blur", "rounding"}, rounding, {"nearest", "down"}),
        .kernel_shape = kernel_shape_from("blur", kernel_shape),
        .border = enum_from<Border>({"blur", "border"}, border,
                                    {"mirror", "reflect", "replicate", "wrap", "zero", "shrink"}),
        .radius_x = radius_from("radius_x", radius_x),
        .radius_y = radius_from("radius_y", radius_y),
        .nodata = nodata_from(nodata)};
    const DeviceChoice choice({"blur", "device"}, device);
    if (!channel_axis) return blur_any(image, out, options, choice);
    const nb::object blur_part = nb::cpp_function(
        [options, choice](nb::handle part, nb::handle result) {
            return blur_any(part, result, options, choice);
        },
        nb::arg(), nb::arg().none());
    return nb::module_::import_("clarion._channels")
        .attr("blur_along")(blur_part, image, *channel_axis, options.alpha == Alpha::weighted, out);
}

}  // namespace

void bind_blur(nb::module_& module) {
    using namespace nb::literals;
    module.def("blur", call_blur, "image"_a, "radius"_a = 1, nb::kw_only(), "border"_a = "mirror",
               "alpha"_a = "independent", "rounding"_a = "nearest", "radius_x"_a = nb::none(),
               "radius_y"_a = nb::none(), "nodata"_a = nb::none(), "channel_axis"_a = nb::none(),
               "kernel_shape"_a = "auto", "out"_a = nb::none(), "device"_a = nb::none(), doc::blur);
}

}  // namespace clarion::python
