#include "texture.hpp"

#include <fmt/core.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>

#include "buffer.hpp"
#include "gil.hpp"

namespace clarion::python {

namespace {

constexpr Role texture_shape_role{"texture", "shape"};

/// Takes the axes of a kind from the front of a NumPy shape, and gives the channels that follow them.
std::pair<TextureShape, std::size_t> split_shape(Sizes shape, std::string_view kind) {
    constexpr std::array<std::string_view, 5> axis_names{"width", "height, width", "depth, height, width",
                                                         "layers, width", "layers, height, width"};
    const std::size_t which =
        choice_among({"texture", "kind"}, kind, {"1d", "2d", "3d", "1d_array", "2d_array"});
    const bool is_array = kind.ends_with("array");
    const auto axes = static_cast<std::size_t>(std::ranges::count(axis_names.at(which), ',')) + 1;
    const std::size_t channels = shape.size() == axes + 1 ? shape.back() : 1;
    if (shape.size() < axes || shape.size() > axes + 1 || channels > 4 || std::ranges::count(shape, 0) != 0) {
        texture_shape_role.refuse(fmt::format(
            "must be ({0}) or ({0}, 1, 2 or 4 channels) for the kind '{1}', with no size 0, but is {2}",
            axis_names.at(which), kind, shape_text(shape)));
    }
    if (channels == 3) {
        texture_shape_role.refuse(
            fmt::format("is {}, but no device has pixels of 3 channels; add a fourth, as with np.dstack()",
                        shape_text(shape)));
    }
    const std::size_t dimensions = axes - (is_array ? 1 : 0);
    const auto size = [&](std::size_t dimension) {
        return dimension < dimensions ? shape[axes - 1 - dimension] : 0;
    };
    return {{size(0), size(1), size(2), is_array ? shape[0] : 0}, channels};
}

PixelFormat pixel_format(const Dtype& dtype, std::size_t channels, std::optional<bool> normalised,
                         std::optional<std::string_view> order) {
    const bool is_integer = dtype.kind == 'i' || dtype.kind == 'u';
    if ((!is_integer && dtype.kind != 'f') || dtype.type.size > sizeof(float)) {
        Role{"texture", "dtype"}.refuse(
            fmt::format("must be float16, float32 or an integer of up to 32 bits, but is {}", dtype.name()));
    }
    // The wrong function reads garbage, and no driver says so.
    if (is_integer && dtype.type.size < sizeof(float) && !normalised) {
        Role{"texture", "normalised"}.refuse(
            fmt::format("must be given for {}: True if kernels use read_imagef and write_imagef, which scale "
                        "the largest value to 1, or False if they use the integer functions",
                        dtype.name()));
    }
    const DType pixel{dtype.type.scalar, channels * dtype.type.size};
    PixelFormat format = normalised.value_or(false) ? PixelFormat::normalised(pixel) : PixelFormat::of(pixel);
    if (!order) return format;
    constexpr std::array<cl_channel_order, 9> orders{CL_R,  CL_A,    CL_INTENSITY, CL_LUMINANCE, CL_RG,
                                                     CL_RA, CL_RGBA, CL_BGRA,      CL_ARGB};
    const Role role{"texture", "order"};
    format.order = orders.at(
        choice_among(role, *order, {"r", "a", "intensity", "luminance", "rg", "ra", "rgba", "bgra", "argb"}));
    if (format.pixel() != pixel)
        role.refuse(
            fmt::format("is '{}', which does not fit {} channels of {}", *order, channels, dtype.name()));
    return format;
}

/// A transfer cannot be interrupted, so it first waits for the kernels that it would queue behind.
void wait_for_pixels(const BoundTexture& self) {
    self.context.wait_for(self.texture);
    self.context.finish(check_signals);
}

nb::object download_pixels(const BoundTexture& self, nb::handle out) {
    const Array array = host_result({"download", "out"}, out, self.shape, self.dtype);
    const Array packed = array.packed_or_empty();
    without_gil([&] {
        wait_for_pixels(self);
        self.texture.read(self.dtype.type, packed.bytes());
    });
    array.take_back(packed);
    return array.object();
}

void write_pixels(const BoundTexture& self, nb::handle given) {
    const Array packed = Array::input_like({"write", "array"}, given, self.shape, self.dtype).packed();
    without_gil([&] {
        wait_for_pixels(self);
        self.texture.write(self.dtype.type, packed.bytes());
    });
}

constexpr std::array sampler_addressings{Sampler::Addressing::clamp_to_edge, Sampler::Addressing::clamp,
                                         Sampler::Addressing::repeat, Sampler::Addressing::mirrored_repeat,
                                         Sampler::Addressing::none};
const std::initializer_list<std::string_view> addressing_names{"clamp_to_edge", "clamp", "repeat",
                                                               "mirrored_repeat", "none"};

void make_sampler(Sampler* self, std::string_view filter, std::string_view addressing,
                  bool normalised_coordinates) {
    const bool is_linear = choice_among({"Sampler", "filter"}, filter, {"nearest", "linear"}) == 1;
    const Role role{"Sampler", "addressing"};
    const Sampler::Addressing mode = sampler_addressings.at(choice_among(role, addressing, addressing_names));
    if (addressing.ends_with("repeat") && !normalised_coordinates)
        role.refuse(fmt::format("is '{}', which needs normalised_coordinates=True", addressing));
    new (self)
        Sampler{is_linear ? Sampler::Filter::linear : Sampler::Filter::nearest, mode, normalised_coordinates};
}

std::string sampler_text(const Sampler& self) {
    const auto mode = std::ranges::find(sampler_addressings, self.addressing) - sampler_addressings.begin();
    return fmt::format("clarion.Sampler('{}', '{}', normalised_coordinates={})",
                       self.filter == Sampler::Filter::linear ? "linear" : "nearest",
                       addressing_names.begin()[mode], self.normalised_coordinates ? "True" : "False");
}

}  // namespace

std::string_view BoundTexture::kind() const {
    constexpr std::string_view prefix = "image";
    const std::string_view type = texture.shape().kernel_type();
    return type.substr(prefix.size(), type.rfind("_t") - prefix.size());
}

BoundTexture make_texture(const Context& context, nb::handle given_shape, nb::handle given_dtype,
                          std::string_view kind, std::optional<bool> normalised,
                          std::optional<std::string_view> order, std::string_view given_access) {
    const Shape shape = shape_from(texture_shape_role, given_shape);
    const Dtype dtype = Dtype::from({"texture", "dtype"}, given_dtype);
    const std::pair<TextureShape, std::size_t> split = split_shape(shape, kind);
    const PixelFormat format = pixel_format(dtype, split.second, normalised, order);
    const auto access =
        enum_from<Access>({"texture", "access"}, given_access, {"read_write", "read_only", "write_only"});
    return {context, without_gil([&] { return context.texture(split.first, format, access); }), shape, dtype,
            normalised.value_or(false)};
}

void bind_textures(nb::module_& module) {
    using namespace nb::literals;
    nb::class_<BoundTexture> texture(module, "Texture", doc::Texture);
    define_array_members(texture);
    texture.def_prop_ro("kind", &BoundTexture::kind, doc::Texture_kind)
        .def_ro("normalised", &BoundTexture::normalised, doc::Texture_normalised)
        .def_prop_ro(
            "access", [](const BoundTexture& self) { return to_string(self.texture.access()); },
            doc::Texture_access)
        .def_prop_ro(
            "handle", [](const BoundTexture& self) { return address_of(self.texture.handle()); },
            doc::Texture_handle)
        .def("download", download_pixels, "out"_a = nb::none(), doc::Texture_download)
        .def("write", write_pixels, "array"_a, doc::Texture_write)
        .def("__array__", download_as_array, "dtype"_a = nb::none(), "copy"_a = nb::none());

    nb::class_<Sampler>(module, "Sampler", doc::Sampler)
        .def("__init__", make_sampler, "filter"_a = "nearest", "addressing"_a = "clamp_to_edge",
             nb::kw_only(), "normalised_coordinates"_a = false)
        .def("__repr__", sampler_text);
}

}  // namespace clarion::python
