#include "replay/array_layouts.hpp"

#include <fmt/core.h>

namespace clarion::replay {

std::string wrong_argument(const Kernel& kernel, std::size_t index, std::string_view got,
                           std::string_view cure) {
    const Parameter& parameter = kernel.parameters()[index];
    return fmt::format("{}(): argument {} '{}' is {}, but got {}; {}", kernel.name(), index, parameter.name,
                       parameter.declared_type(), got, cure);
}

std::string cure_for(const Parameter& parameter, const base::ArrayLayout& layout) {
    const DType wanted = parameter.type;
    if (wanted.scalar == Scalar::unknown) return "";
    if (wanted.scalar == Scalar::record) {
        const bool has_rows = !layout.has_records() && !layout.shape.empty() &&
                              layout.shape.back() * layout.item.size == wanted.size;
        if (layout.item.size == wanted.size || has_rows) return "";
        return fmt::format("save records or rows of {} bytes; numpy.dtype(..., align=True) pads as C does",
                           wanted.size);
    }
    if (wanted.scalar != layout.item.scalar) {
        const std::string own = layout.item.kernel_name();
        return fmt::format("save it with .astype(numpy.{}){}", DType::of(wanted.scalar).name(),
                           own.empty() ? "" : fmt::format(", or declare the parameter with {}", own));
    }
    const std::size_t lanes = wanted.lanes();
    const base::Shape shape = layout.scalar_shape();
    const bool has_triples = shape.size() > 1 && shape.back() == 3;
    if (parameter.type_name.ends_with("3*") && (shape.empty() || shape.back() != 4))
        return "a vector of 3 takes the room of 4, so give it a last axis of 4, or use vload3 on scalars";
    if (layout.byte_count() % wanted.size != 0 || (lanes == 4 && has_triples))
        return fmt::format("give it a last axis of {}, or declare a pointer to scalars", lanes);
    return "";
}

base::ArrayLayout layout_for(const Parameter& parameter, base::Shape elements) {
    const DType type = parameter.type;
    const std::size_t lanes = type.lanes();
    const std::size_t parts = lanes == 0 ? type.size : lanes;
    if (parts > 1) elements.push_back(parts);
    return {lanes == 0 ? DType{Scalar::uint8, 1} : DType{type.scalar, type.size / lanes},
            std::move(elements)};
}

base::ArrayLayout layout_like(const Parameter& parameter, const Parameter& other,
                              const base::ArrayLayout& model) {
    base::Shape elements = model.shape;
    if (other.type.size != 0 && other.type.size != model.item.size) {
        const bool has_axis_of_parts =
            !elements.empty() && elements.back() * model.item.size == other.type.size;
        if (has_axis_of_parts) {
            elements.pop_back();
        } else {
            elements = {model.byte_count() / other.type.size};
        }
    }
    return layout_for(parameter, std::move(elements));
}

}  // namespace clarion::replay
